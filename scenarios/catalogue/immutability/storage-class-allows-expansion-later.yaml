description: A StorageClass can start to allow expansion, which is among the few of its fields that may change.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/1322
why: A tool that takes the kind for immutable updates only its metadata, and reports success.
remedy: Send every change, and let the server say what is immutable.
tags: [immutability]
level: core
steps:
  - apply:
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: reapply-disks}
      provisioner: example.com/disks
      allowVolumeExpansion: false
  - apply:
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: reapply-disks}
      provisioner: example.com/disks
      allowVolumeExpansion: true
  - assert:
      object: storageclass/reapply-disks
      fields:
        allowVolumeExpansion: true
