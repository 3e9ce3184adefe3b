description: A change deep inside an object that a custom resource holds in a list reaches the cluster.
source: https://github.com/gavinbunney/terraform-provider-kubectl/issues/102
why: The tool reported an update, sent no change, and recorded the new manifest as applied.
remedy: Compare the whole manifest with the live object, lists included.
tags: [crds, lists]
level: core
steps:
  - create:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
          - name: v1
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - apply:
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: demo}
      spec:
        templates:
          - {apiVersion: example.com/v1, kind: Run, metadata: {generateName: build-}, spec: {disks: [{size: 1Gi}]}}
  - apply:
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: demo}
      spec:
        templates:
          - {apiVersion: example.com/v1, kind: Run, metadata: {generateName: build-}, spec: {disks: [{size: 2Gi}]}}
  - assert:
      object: widget/demo
      fields:
        spec.templates:
          - {apiVersion: example.com/v1, kind: Run, metadata: {generateName: build-}, spec: {disks: [{size: 2Gi}]}}
