description: Dropping the manifest's last label leaves the label that a controller added.
why: When `labels` leaves the manifest, a three-way patch sets the whole map to null.
remedy: "Keep `labels: {}` in the manifest, or apply server-side."
tags: [ownership, removal]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {team: web}}}
  - patch:
      object: configmap/settings
      manager: cost-controller
      merge: {metadata: {labels: {billing: shared}}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
  - assert:
      object: configmap/settings
      fields:
        metadata.labels.billing: shared
      absent:
        - metadata.labels.team
