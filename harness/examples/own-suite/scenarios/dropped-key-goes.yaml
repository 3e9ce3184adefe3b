description: A key that leaves the manifest leaves the ConfigMap.
tags: [removal]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {kept: a, dropped: b}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {kept: a}}
    expect: changed
  - assert:
      object: configmap/settings
      fields:
        data.kept: a
      absent:
        - data.dropped
