description: A Pod that was given a sidecar as it was created is left alone by the next apply, and can be relabelled.
source: https://github.com/apecloud/kubeblocks/issues/9267
why: >-
  The tool finds a container that its manifest lacks. A Pod's containers cannot change, so it deletes the Pod, and the
  new one gets the sidecar again.
remedy: Compare only the list items that the manifest has, or once had.
tags: [injectors, idempotence]
mutations:
  - kind: Pod
    operations: [create]
    json: [{op: add, path: /spec/containers/-, value: {name: proxy, image: example.com/proxy:1}}]
steps:
  - apply: &database
      apiVersion: v1
      kind: Pod
      metadata: {name: database, labels: {role: replica}}
      spec: &spec {containers: [{name: database, image: example.com/database:1}]}
  - apply: *database
    expect: unchanged
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: database, labels: {role: primary}}, spec: *spec}
  - assert:
      object: pod/database
      fields:
        metadata.labels.role: primary
        spec.containers[name=proxy].image: example.com/proxy:1
