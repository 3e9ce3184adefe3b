description: A manifest that still has a resourceVersion from another cluster can be installed, and then changed.
source: https://github.com/ansible/ansible/issues/54593
why: The server refuses a resourceVersion on a new object, and takes it as a precondition on an old one.
remedy: Remove the fields that the server sets from an exported manifest.
tags: [hand-overs, crds]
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
      metadata: {name: demo, resourceVersion: "12614948"}
      spec: {colour: red}
  - apply:
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: demo, resourceVersion: "12614948"}
      spec: {colour: blue}
  - assert:
      object: widget/demo
      fields:
        spec.colour: blue
