description: A finalizer that leaves the manifest is removed, and the other stays.
source: https://github.com/kubernetes/kubernetes/issues/25550
why: Finalizers merge as a set, and a plain patch can only add to a set.
remedy: Send `$deleteFromPrimitiveList`, or apply server-side.
tags: [removal]
level: core
steps:
  - apply:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings, finalizers: [example.com/backup, example.com/audit]}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, finalizers: [example.com/backup]}}
  - assert:
      object: configmap/settings
      fields:
        metadata.finalizers: [example.com/backup]
