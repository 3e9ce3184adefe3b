description: An owner reference that leaves the manifest is removed, so that the object outlives its former owner.
why: A tool that looks for changes only in labels, annotations and the body, or that keeps the live metadata, sends none.
remedy: Remove it with `kubectl patch` before the owner is deleted.
tags: [removal, found-by-hunt]
steps:
  - apply:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        ownerReferences: [{apiVersion: example.com/v1, kind: Site, name: shop, uid: 22222222-2222-4222-8222-222222222222}]
      data: {mode: fast}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - assert:
      object: configmap/settings
      absent: [metadata.ownerReferences]
