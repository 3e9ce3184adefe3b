description: An install succeeds though someone creates the same object between the tool's read and its write.
why: The tool finds nothing, decides to create, and takes AlreadyExists for a failure.
remedy: Apply server-side, or update after AlreadyExists.
tags: [retries]
steps:
  - fault:
      object: configmap/settings
      meanwhile:
        create: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
