description: A Namespace and an object in it apply together, whichever is written first.
source: https://github.com/kubernetes/kubernetes/issues/44511
why: kubectl applies objects in the order of the files, so the namespace does not exist yet.
remedy: Put the Namespace first, or use a tool that sorts by kind.
tags: [contract]
steps:
  - apply:
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings, namespace: reapply-elsewhere}
        data: {mode: fast}
      - {apiVersion: v1, kind: Namespace, metadata: {name: reapply-elsewhere}}
  - assert:
      object: configmap/settings
      namespace: reapply-elsewhere
      fields:
        data.mode: fast
