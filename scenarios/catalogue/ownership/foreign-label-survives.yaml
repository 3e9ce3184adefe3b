description: A label that another controller added survives an update.
source: https://github.com/FoundationDB/fdb-kubernetes-operator/issues/458
why: A tool that replaces the object, or its labels, removes it, and the two then fight.
remedy: Remove only the keys that you wrote.
tags: [ownership]
level: core
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {team: web}}, data: {mode: fast}}
  - patch:
      object: configmap/settings
      manager: cost-controller
      merge: {metadata: {labels: {billing: shared}}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {team: web}}, data: {mode: slow}}
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
        metadata.labels.billing: shared
