description: Dropping a Namespace's manifest does not delete the objects that the release still has in it.
source: https://github.com/kubernetes-sigs/cli-utils/issues/274
why: The Namespace is pruned like any other object, and takes with it what was just applied.
remedy: Never prune a Namespace that an applied object names.
tags: [pruning]
requires: [prune]
steps:
  - apply:
      - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
      - &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}}
  - apply: *settings
    expect: [succeeded, error]
  - assert:
      - object: namespace/shop
        absent: [metadata.deletionTimestamp]
      - object: configmap/settings
        namespace: shop
        gone: false
