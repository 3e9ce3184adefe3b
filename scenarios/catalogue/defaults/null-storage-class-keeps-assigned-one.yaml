description: A claim written with an empty storageClassName applies again after the cluster gave it the default class.
source: https://github.com/snyk/kubernetes-monitor/issues/667
why: The tool sends the null as a removal, and the class of a claim cannot change.
remedy: Leave storageClassName out when it has no value.
tags: [defaults, claims]
kubernetes: "1.34"
steps:
  - apply: &data
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: null}
  - patch:
      object: persistentvolumeclaim/data
      manager: kube-controller-manager
      merge: {spec: {storageClassName: standard}}
  - apply: *data
  - assert:
      object: persistentvolumeclaim/data
      fields:
        spec.storageClassName: standard
