description: A key that leaves the manifest leaves the ConfigMap, even if that began with `create`.
tags: [removal]
steps:
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {kept: a, dropped: b}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {kept: a}}
  - assert:
      object: configmap/settings
      absent:
        - data.dropped
