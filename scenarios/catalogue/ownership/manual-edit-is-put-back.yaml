description: Applying the manifest puts back a value that someone edited by hand.
why: A diff of the old manifest with the new is empty. Server-side apply reports a conflict with the editor.
remedy: Compare with the live object; under server-side apply, force the conflict.
tags: [ownership, drift]
steps:
  - apply: &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: red}}
  - patch:
      object: configmap/settings
      manager: kubectl-edit
      merge: {data: {colour: blue}}
  - apply: *settings
  - assert:
      object: configmap/settings
      fields:
        data.colour: red
