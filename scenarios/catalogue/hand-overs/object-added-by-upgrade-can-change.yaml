description: An object that an upgrade added can be changed by the next upgrade.
source: https://github.com/helm/helm/issues/31516
why: >-
  Helm 4.0 created such an object without server-side apply, and its next apply conflicted with that write of its own.
remedy: Create and update in the same way, under one manager.
tags: [hand-overs]
level: core
steps:
  - apply: &first {apiVersion: v1, kind: ConfigMap, metadata: {name: first}, data: {mode: fast}}
  - apply: [*first, {apiVersion: v1, kind: ConfigMap, metadata: {name: second}, data: {mode: fast}}]
  - apply: [*first, {apiVersion: v1, kind: ConfigMap, metadata: {name: second}, data: {mode: slow}}]
  - assert:
      object: configmap/second
      fields:
        data.mode: slow
