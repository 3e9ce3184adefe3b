description: Applying the manifest puts valueFrom back after someone gave the variable a literal value.
source: https://github.com/kubernetes/kubernetes/issues/46861
why: The literal was never in a manifest, so nothing removes it, and the server refuses it beside valueFrom.
remedy: Remove the variable with `kubectl set env NAME-`, then apply.
tags: [unions, drift]
steps:
  - apply: &web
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
  - patch:
      object: deployment/web
      manager: kubectl-set
      strategic:
        spec:
          template:
            spec:
              containers:
                - {name: web, env: [{name: WHERE, value: here, valueFrom: null}]}
  - apply: *web
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].env[name=WHERE].valueFrom.fieldRef.fieldPath: metadata.namespace
      absent:
        - spec.template.spec.containers[name=web].env[name=WHERE].value
