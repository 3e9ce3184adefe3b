description: An object that someone deleted is created again by the next apply.
why: A tool that compares the manifest with its own record, and not with the cluster, sees nothing to do.
remedy: Read the live object on every apply.
tags: [contract]
level: core
steps:
  - apply: &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - delete: configmap/settings
  - apply: *settings
    expect: created
  - assert:
      object: configmap/settings
      fields:
        data.mode: fast
