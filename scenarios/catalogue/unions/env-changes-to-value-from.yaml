description: A variable can change from a literal value to valueFrom.
why: A merge that keeps `value` beside `valueFrom` is refused.
remedy: Remove what left the manifest in the same request.
tags: [unions]
level: core
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - {name: web, image: example.com/web:1, env: [{name: WHERE, value: here}]}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - name: web
                image: example.com/web:1
                env:
                  - {name: WHERE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].env[name=WHERE].valueFrom.fieldRef.fieldPath: metadata.namespace
      absent:
        - spec.template.spec.containers[name=web].env[name=WHERE].value
