description: After a move from client-side apply, a key that is dropped later is removed.
source: https://github.com/kubernetes/kubernetes/issues/99003
why: >-
  The old manager still owns the key too, so server-side apply keeps it. Helm refuses an object that it did not
  install.
remedy: Give the old manager's fields to the new one, as current kubectl does.
tags: [hand-overs, removal]
steps:
  - apply: &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {kept: a, dropped: b}}
    by: client-side
  - apply: *settings
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {kept: a}}
  - assert:
      object: configmap/settings
      fields:
        data: {kept: a}
