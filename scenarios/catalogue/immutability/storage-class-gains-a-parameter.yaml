description: A StorageClass whose manifest has one more parameter gets it.
source: https://github.com/rook/rook/issues/16362
why: >-
  Parameters are immutable, so only deleting and creating the class can change them. Its volumes are not harmed by
  that.
remedy: Delete the class before the upgrade.
tags: [immutability]
requires: [recreate]
steps:
  - apply:
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: reapply-disks}
      provisioner: example.com/disks
      parameters: {pool: fast}
  - apply:
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: reapply-disks}
      provisioner: example.com/disks
      parameters: {pool: fast, publish-secret: disks}
  - assert:
      object: storageclass/reapply-disks
      fields:
        parameters: {pool: fast, publish-secret: disks}
