description: A volume that names its claim can be applied again, and keeps the claim's uid that binding added.
source: https://github.com/argoproj/argo-cd/issues/16058
why: Where claimRef is written as one value, the uid goes, and the claim becomes Lost.
remedy: Merge claimRef field by field, or reserve the volume from the claim's side, with volumeName.
tags: [co-owners, claims, volumes]
level: core
kubernetes: "1.34"
steps:
  - apply: &volume
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: reapply-shared}
      spec:
        capacity: {storage: 1Gi}
        accessModes: [ReadWriteMany]
        nfs: {server: files.example.com, path: /shared}
        claimRef: {namespace: web, name: data}
  - patch:
      object: persistentvolume/reapply-shared
      manager: kube-controller-manager
      merge:
        spec: {claimRef: {apiVersion: v1, kind: PersistentVolumeClaim, uid: 11111111-2222-3333-4444-555555555555}}
  - apply: *volume
  - assert:
      object: persistentvolume/reapply-shared
      fields:
        spec.claimRef.uid: 11111111-2222-3333-4444-555555555555
