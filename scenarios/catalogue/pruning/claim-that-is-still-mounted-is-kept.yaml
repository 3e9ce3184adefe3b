description: When a chart is told to use its own claim as an existing one, the claim is not deleted.
source: https://github.com/traefik/traefik-helm-chart/issues/266
why: >-
  The claim leaves the manifests and is pruned, though the Deployment still mounts it. Its data goes with the next Pod.
remedy: Never prune a claim that a workload mounts, or mark it as one to keep.
tags: [pruning, claims]
requires: [prune]
steps:
  - apply:
      - apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: data}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: web, image: example.com/web:1}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
  - apply: *web
    expect: [succeeded, error]
  - assert:
      object: persistentvolumeclaim/data
      absent: [metadata.deletionTimestamp]
