description: An update succeeds though someone deletes the object between the tool's read and its write.
why: The tool finds the object, decides to patch, and takes NotFound for a failure.
remedy: Apply server-side, or create after NotFound.
tags: [retries]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - fault:
      object: configmap/settings
      meanwhile: {delete: configmap/settings}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
