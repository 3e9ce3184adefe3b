description: A value can be changed on an object that a tool other than kubectl wrote without server-side apply.
source: https://github.com/pulumi/pulumi-kubernetes/issues/2352
why: >-
  The server recorded those writes under the program's name. kubectl migrates only its own, so the first change
  conflicts.
remedy: Force the first apply, or give the old manager's fields to the new one.
tags: [hand-overs]
# The first two steps stand for the tool's earlier life, under another manager's name.
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: unset}}
  - patch:
      object: configmap/settings
      manager: pulumi-resource-kubernetes
      merge: {data: {mode: fast}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
