description: An object that could not be pruned is pruned by the next apply.
source: https://github.com/fluxcd/kustomize-controller/pull/1665
why: The tool stores its new inventory before it prunes, and so forgets an object whose deletion fails.
remedy: Keep an object in the inventory until it is gone.
tags: [retries, pruning]
requires: [prune]
steps:
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: dropped}}
    expect: created
  - fault: {answer: 500, object: configmap/dropped, verbs: [delete], times: 1000000}
  - apply: *kept
    expect: [succeeded, error]
  - apply: *kept
  - assert:
      object: configmap/dropped
      gone: true
