description: A key and a label that leave the manifest leave the object.
why: A two-way merge of the manifest into the live object cannot tell a dropped field from one that someone else added.
remedy: Merge three ways, or apply server-side.
tags: [removal]
level: core
steps:
  - apply:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings, labels: {team: web, trial: enabled}}
      data: {kept: a, dropped: b}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {team: web}}, data: {kept: a}}
  - assert:
      object: configmap/settings
      fields:
        data: {kept: a}
        metadata.labels.team: web
      absent:
        - metadata.labels.trial
