description: Dropping a Namespace that is already being deleted succeeds.
source: https://github.com/kubernetes/kubernetes/issues/89254
why: Older servers answer a second deletion of a Namespace with a conflict, which the tool reports as a failure.
remedy: Pass over an object that has a deletionTimestamp.
tags: [pruning]
kubernetes: "1.15"
requires: [prune]
steps:
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: dropped}}
      - {apiVersion: v1, kind: Namespace, metadata: {name: review}}
  - delete: namespace/review
  - apply: *kept
  - assert:
      object: configmap/dropped
      gone: true
