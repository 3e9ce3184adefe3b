description: Pruning a release spares a Namespace that someone else made with `kubectl apply`.
source: https://github.com/kubernetes/kubernetes/issues/108161
why: Pruning with `--all` takes whatever has a last-applied annotation, and cluster-scoped kinds ignore `--namespace`.
remedy: Prune from an inventory of what the release applied.
tags: [releases, pruning]
requires: [prune]
steps:
  - apply: {apiVersion: v1, kind: Namespace, metadata: {name: neighbours}}
    by: client-side
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: dropped}}
    expect: created
  - apply: *kept
  - assert:
      - object: namespace/neighbours
        absent: [metadata.deletionTimestamp]
      - object: configmap/dropped
        gone: true
