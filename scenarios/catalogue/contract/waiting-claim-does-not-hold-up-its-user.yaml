description: A claim that binds only once a Pod uses it is installed together with the Deployment that uses it.
source: https://github.com/pulumi/pulumi-kubernetes/issues/895
why: A tool that waits for the claim to be bound before it goes on never creates the Pod that would bind it.
remedy: Do not wait for a claim whose class says WaitForFirstConsumer.
tags: [contract, claims, order]
level: core
steps:
  - create:
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: reapply-disks}
      provisioner: example.com/disks
      volumeBindingMode: WaitForFirstConsumer
  - apply:
      - apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: data}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: reapply-disks}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: web, image: example.com/web:1}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
    expect: created
