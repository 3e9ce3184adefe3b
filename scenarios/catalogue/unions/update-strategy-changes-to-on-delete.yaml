description: A StatefulSet with the default update strategy can change to OnDelete.
source: https://github.com/apache/dolphinscheduler/issues/16388
why: >-
  The defaulted rollingUpdate stays, and OnDelete forbids it. Unlike a Deployment's strategy, the field has no
  retainKeys.
remedy: "Patch the type and `rollingUpdate: null` together once."
tags: [unions, defaults]
steps:
  - apply:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: web}
      spec:
        serviceName: web
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - apply:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: web}
      spec:
        serviceName: web
        updateStrategy: {type: OnDelete}
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - assert:
      object: statefulset/web
      fields:
        spec.updateStrategy: {type: OnDelete}
