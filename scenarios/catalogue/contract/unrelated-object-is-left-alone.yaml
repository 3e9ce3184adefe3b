description: An object that someone else made in the same namespace is untouched by an install and by an upgrade.
source: https://github.com/Shopify/krane/issues/515
why: A tool that prunes by kind and namespace, and not by what it applied, deletes its neighbours.
remedy: Prune only what the release's own record lists.
tags: [contract, pruning]
level: core
steps:
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, data: {owner: them}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
    expect: created
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
    expect: changed
  - assert:
      object: configmap/theirs
      fields:
        data: {owner: them}
