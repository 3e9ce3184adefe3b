description: Adding a finalizer to a custom resource keeps the one that its controller added.
source: https://github.com/kubernetes/kubernetes/issues/97423
why: Custom resources take no strategic merge patch, and a JSON merge patch replaces the list.
remedy: Apply server-side, or append with a JSON patch.
tags: [ownership, crds]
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
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {size: {type: integer}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
  - patch:
      object: widget/demo
      manager: widget-controller
      merge: {metadata: {finalizers: [example.com/controller]}}
  - apply:
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: demo, finalizers: [example.com/backup]}
      spec: {size: 1}
  - assert:
      object: widget/demo
      count:
        metadata.finalizers: 2
