description: An object that `kubectl apply` made can be taken over and changed.
source: https://github.com/helm/helm/issues/11516
why: Helm refuses an object that lacks its release's label and annotations.
remedy: Pass `--take-ownership`, or add the label and annotations first.
tags: [hand-overs]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
    by: client-side
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
