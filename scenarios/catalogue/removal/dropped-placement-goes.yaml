description: Tolerations and a node selector that leave the manifest no longer steer the pods.
why: A tool that only compares the fields in the new manifest never notices a whole field that is missing from it.
remedy: Compare with what was applied last, too.
tags: [removal, tolerations]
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
              - {name: web, image: example.com/web:1}
            nodeSelector: {pool: batch}
            tolerations: [{key: pool, operator: Equal, value: batch, effect: NoSchedule}]
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - assert:
      object: deployment/web
      absent:
        - spec.template.spec.nodeSelector
        - spec.template.spec.tolerations
