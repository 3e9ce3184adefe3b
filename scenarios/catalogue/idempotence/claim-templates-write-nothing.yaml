description: Applying a StatefulSet with a claim template again does not move its resourceVersion.
source: https://github.com/kubernetes/kubernetes/issues/119304
why: >-
  Server-side apply replaces the list with its undefaulted form, and a server that takes that for a change records a
  new time.
remedy: Use a current server, or skip the write when a dry run shows no change.
tags: [idempotence, claims]
steps:
  - apply: &web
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
    expect: created
  - apply: *web
    expect: unchanged
