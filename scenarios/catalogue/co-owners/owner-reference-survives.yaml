description: An update keeps the owner reference that an operator gave the object.
source: https://github.com/operator-framework/operator-sdk/issues/5257
why: >-
  A tool that puts the manifest in the object's place removes the reference, and the object then outlives its owner.
remedy: Patch the object; do not replace it.
tags: [co-owners]
level: core
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - patch:
      object: configmap/settings
      manager: operator
      merge:
        metadata:
          ownerReferences:
            - {apiVersion: example.com/v1, kind: Widget, name: demo, uid: 11111111-2222-3333-4444-555555555555}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
        metadata.ownerReferences[0].name: demo
