description: Dropping the manifest's last finalizer leaves the one that a controller added.
source: https://github.com/kubernetes/kubernetes/issues/25550
why: When `finalizers` leaves the manifest, a three-way patch sets the whole list to null.
remedy: "Keep `finalizers: []` in the manifest, or apply server-side."
tags: [ownership, removal]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, finalizers: [example.com/backup]}}
  - patch:
      object: configmap/settings
      manager: audit-controller
      strategic: {metadata: {finalizers: [example.com/audit]}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
  - assert:
      object: configmap/settings
      fields:
        metadata.finalizers: [example.com/audit]
