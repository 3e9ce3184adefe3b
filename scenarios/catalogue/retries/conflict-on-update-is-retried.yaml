description: An update gets past one 409 that says that the object has been modified.
why: The tool takes every 409 for a dispute over fields, though this one says to try again.
remedy: Read the object again, and repeat the write.
tags: [retries]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - fault: {answer: 409, object: configmap/settings}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
