description: A key that leaves the manifest is removed, though someone ran `kubectl replace` in between.
why: The replacement wipes the last-applied annotation, and with it the memory that the key was applied.
remedy: Use `kubectl replace --save-config`, or apply server-side.
tags: [hand-overs, removal]
steps:
  - apply: &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {kept: a, dropped: b}}
  - replace: *settings
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {kept: a}}
  - assert:
      object: configmap/settings
      fields:
        data: {kept: a}
