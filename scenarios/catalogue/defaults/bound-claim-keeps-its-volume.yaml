description: A claim that has been bound can be applied again, and stays bound to its volume.
source: https://github.com/sigstore/helm-charts/issues/548
why: A tool that replaces the object, as `helm upgrade --force` does, sends no volumeName, and the server refuses that.
remedy: Patch; never replace a claim.
tags: [defaults, claims, immutability]
level: core
steps:
  - apply:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - patch:
      object: persistentvolumeclaim/data
      manager: kube-controller-manager
      merge: {spec: {volumeName: disk-1}}
  - apply:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data, labels: {backup: daily}}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - assert:
      object: persistentvolumeclaim/data
      fields:
        spec.volumeName: disk-1
        metadata.labels.backup: daily
