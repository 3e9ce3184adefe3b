description: A finalizer that an upgrade adds arrives, though nothing else changes.
why: A tool that looks for changes only in labels, annotations and the body, or that keeps the live metadata, sends none.
remedy: Add it with `kubectl patch`.
tags: [contract, found-by-hunt]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, finalizers: [example.com/backup]}, data: {mode: fast}}
  - assert:
      object: configmap/settings
      fields:
        metadata.finalizers: [example.com/backup]
