description: Pruning spares an object that a controller made with its parent's labels.
source: https://github.com/spotahome/redis-operator/issues/592
why: A tool that prunes by label takes the child for a leftover of its own.
remedy: Prune from an inventory of what was applied.
tags: [pruning]
requires: [prune]
steps:
  - apply:
      - &parent
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: parent, labels: {app: web, app.kubernetes.io/instance: main}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: dropped}}
    expect: created
  - create:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: child, labels: {app: web, app.kubernetes.io/instance: main}}
  - apply: *parent
  - assert:
      - object: configmap/child
        gone: false
      - object: configmap/dropped
        gone: true
