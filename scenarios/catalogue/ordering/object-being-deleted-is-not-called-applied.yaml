description: Applying an object that is being deleted fails or warns, since the object is about to go.
source: https://github.com/GoogleContainerTools/skaffold/pull/4531
why: The server takes the write, and removes the object as soon as its last finalizer goes.
remedy: Wait for the deletion and create the object, or fail.
tags: [ordering]
steps:
  - apply: &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - patch: {object: configmap/settings, manager: backup, merge: {metadata: {finalizers: [example.com/backup]}}}
  - delete: configmap/settings
  - apply: *settings
    expect: [error, {warning: "(?i)delet|terminat"}]
