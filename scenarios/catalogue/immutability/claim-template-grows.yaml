description: A larger storage request in volumeClaimTemplates reaches the StatefulSet.
source: https://github.com/kubernetes/kubernetes/issues/68737
why: Claim templates are immutable, so only deleting and creating the StatefulSet can change them.
remedy: Resize each claim, delete the StatefulSet with `--cascade=orphan`, and apply.
tags: [immutability, claims]
requires: [recreate]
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
        volumeClaimTemplates:
          - metadata: {name: data}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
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
        volumeClaimTemplates:
          - metadata: {name: data}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
  - assert:
      object: statefulset/web
      fields:
        spec.volumeClaimTemplates[0].spec.resources.requests.storage: 2Gi
