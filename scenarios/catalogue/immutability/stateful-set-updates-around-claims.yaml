description: A StatefulSet whose claim template spells out apiVersion and kind can be applied again, with a new image.
source: https://github.com/kubernetes/kubernetes/issues/87583
why: >-
  The tool sends the claim templates again, and a server that stored them without those two fields sees a forbidden
  change.
remedy: Use a current server, or leave the two fields out.
tags: [immutability, claims]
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
          - apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: data}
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
          spec: {containers: [{name: web, image: example.com/web:2}]}
        volumeClaimTemplates:
          - apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: data}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - assert:
      object: statefulset/web
      fields:
        spec.template.spec.containers[name=web].image: example.com/web:2
