description: A ConfigMap that a new name replaces stays until the last Pod that reads it has gone.
source: https://github.com/fluxcd/flux2/issues/3378
why: The tool prunes as soon as it has applied, so an old Pod that restarts during the rollout finds no ConfigMap.
remedy: Prune after the rollout, or spare what a Pod still refers to.
tags: [pruning, ordering]
requires: [prune]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings-1}, data: {MODE: fast}}
  # A Pod that the rollout has not reached yet.
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: web-old}
      spec:
        containers: [{name: web, image: example.com/web:1, envFrom: [{configMapRef: {name: settings-1}}]}]
  - apply: &new {apiVersion: v1, kind: ConfigMap, metadata: {name: settings-2}, data: {MODE: slow}}
  - assert:
      object: configmap/settings-1
      gone: false
  - delete: pod/web-old
  - apply: *new
  - assert:
      object: configmap/settings-1
      gone: true
