description: Dropping an object that someone has deleted already succeeds, and the rest is pruned.
why: 'A tool that treats "not found" as a failure stops halfway through pruning.'
remedy: 'Take "not found" for success when deleting.'
tags: [pruning]
requires: [prune]
steps:
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: deleted}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: dropped}}
  - delete: configmap/deleted
  - apply: *kept
  - assert:
      - object: configmap/kept
        gone: false
      - object: configmap/dropped
        gone: true
