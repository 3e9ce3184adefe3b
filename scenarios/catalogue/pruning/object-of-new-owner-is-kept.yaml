description: An object that was deleted, and made again by another release, is not pruned by the first.
source: https://github.com/helm/helm/issues/32218
why: The first release deletes by name from its own record, without asking who owns the object now.
remedy: Check the owner or the uid before deleting.
tags: [pruning]
requires: [prune]
steps:
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {owner: main}}
  - delete: configmap/settings
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {owner: other}}
    release: other
  - apply: *kept
  - assert:
      object: configmap/settings
      fields:
        data.owner: other
