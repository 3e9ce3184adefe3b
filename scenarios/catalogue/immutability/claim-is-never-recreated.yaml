description: A change that a claim cannot take is refused; the claim is not deleted to make room for it.
why: A tool that recreates whatever it cannot patch deletes the claim, and the data may go with it.
remedy: Never recreate a kind that holds data.
tags: [immutability, claims]
level: core
steps:
  - apply:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: slow}
  - apply:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: fast}
    expect: {persistentvolumeclaim/data: {error: immutable}}
  - assert:
      object: persistentvolumeclaim/data
      fields:
        spec.storageClassName: slow
      absent:
        - metadata.deletionTimestamp
