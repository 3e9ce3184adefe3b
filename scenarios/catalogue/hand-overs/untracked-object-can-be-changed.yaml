description: An object from before the server tracked ownership can be changed without force.
source: https://github.com/kubernetes/kubernetes/issues/89954
why: >-
  The first server-side apply gives every existing field to `before-first-apply`, which then conflicts. Helm refuses
  an object that it did not install.
remedy: Force the conflict once.
tags: [hand-overs]
steps:
  - create: &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - patch:
      object: configmap/settings
      manager: kubectl-patch
      merge: {metadata: {managedFields: [{}]}}
  - apply: *settings
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
