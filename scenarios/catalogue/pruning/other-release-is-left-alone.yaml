description: Pruning one release spares the objects of another in the same namespace.
why: A tool that prunes all it has ever applied in the namespace deletes them.
remedy: Keep one inventory for each release.
tags: [pruning]
requires: [prune]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}}
    release: other
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: dropped}}
  - apply: *kept
  - assert:
      - object: configmap/theirs
        gone: false
      - object: configmap/dropped
        gone: true
