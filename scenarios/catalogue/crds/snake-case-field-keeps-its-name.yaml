description: A custom resource's field `node_selector` arrives under that name.
source: https://github.com/pulumi/pulumi-kubernetes/issues/1740
why: A tool that turns its own language's names into Kubernetes' sends nodeSelector, which the operator never reads.
remedy: Leave the keys of a custom resource as they are.
tags: [crds]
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
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {node_selector: fast}}
  - assert:
      object: widget/demo
      fields:
        spec: {node_selector: fast}
