description: A release applies again after its claim was enlarged outside the manifest, and the claim stays large.
source: https://github.com/replicatedhq/kURL/issues/578
why: The manifest's size is now a request to shrink, which the server refuses.
remedy: Write the new size into the manifest.
tags: [co-owners, claims]
steps:
  - create:
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: reapply-disks}
      provisioner: example.com/disks
      allowVolumeExpansion: true
  - apply: &claim
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}, storageClassName: reapply-disks}
  - patch:
      object: persistentvolumeclaim/data
      manager: kube-controller-manager
      subresource: status
      merge: {status: {phase: Bound, capacity: {storage: 50Gi}}}
  - patch:
      object: persistentvolumeclaim/data
      manager: resizer
      merge: {spec: {resources: {requests: {storage: 350Gi}}}}
  - patch:
      object: persistentvolumeclaim/data
      manager: kube-controller-manager
      subresource: status
      merge: {status: {capacity: {storage: 350Gi}}}
  - apply: *claim
  - assert:
      object: persistentvolumeclaim/data
      fields:
        spec.resources.requests.storage: 350Gi
