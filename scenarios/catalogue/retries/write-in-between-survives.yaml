description: A label that someone adds between the tool's read and its write survives, and the update arrives.
why: A tool that writes back what it read either erases the label, or fails on the stale resourceVersion.
remedy: Send a patch, or read again after a 409.
tags: [retries, ownership]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - fault:
      object: configmap/settings
      meanwhile:
        patch: {object: configmap/settings, manager: cost-controller, merge: {metadata: {labels: {billing: shared}}}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
        metadata.labels.billing: shared
