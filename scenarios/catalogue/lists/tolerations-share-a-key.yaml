description: Two tolerations of one key, with different effects, are both kept.
source: https://github.com/mongodb/mongodb-kubernetes-operator/issues/1313
why: Tolerations have no merge key. A tool that guesses `key` keeps only the last.
remedy: Replace the list whole.
tags: [lists, tolerations]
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
            tolerations: [{key: pool, operator: Equal, value: batch, effect: NoSchedule}]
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
            tolerations:
              - {key: pool, operator: Equal, value: batch, effect: NoSchedule}
              - {key: pool, operator: Equal, value: batch, effect: NoExecute}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.tolerations:
          - {key: pool, operator: Equal, value: batch, effect: NoSchedule}
          - {key: pool, operator: Equal, value: batch, effect: NoExecute}
