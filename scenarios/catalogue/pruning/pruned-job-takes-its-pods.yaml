description: When a Job is pruned, its Pods go with it.
source: https://github.com/fluxcd/kustomize-controller/issues/440
why: A deletion that names no propagation policy orphans a Job's Pods.
remedy: Delete with the policy Background or Foreground.
tags: [pruning]
controllers: true
requires: [prune]
steps:
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: migrate}
        spec:
          template:
            metadata: {labels: {app: migrate}}
            spec: {restartPolicy: Never, containers: [{name: migrate, image: example.com/web:1}]}
  - assert: {objects: pods, selector: app=migrate, total: 1}
  - apply: *kept
  - assert: {objects: pods, selector: app=migrate, total: 0}
