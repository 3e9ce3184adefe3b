description: Removing the last manifest deletes the last object.
source: https://github.com/kubernetes/kubernetes/issues/40635
why: With no objects, kubectl stops before it prunes.
remedy: Treat an empty set as a desired state.
tags: [pruning]
requires: [prune]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: dropped}}
    expect: created
  - apply: []
  - assert:
      object: configmap/dropped
      gone: true
