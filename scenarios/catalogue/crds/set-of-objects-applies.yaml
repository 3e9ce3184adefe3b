description: A resource whose CRD declares a list of objects to be a set can be applied, and can lose an item.
source: https://github.com/projectcalico/calico/issues/12700
why: The server takes such a CRD, but server-side apply knows only sets of scalars, and fails on the resource.
remedy: Make the list atomic or a map, or write the resource without server-side apply.
tags: [crds, lists]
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
                  spec:
                    type: object
                    properties:
                      ranges:
                        type: array
                        x-kubernetes-list-type: set
                        items: {type: object, x-kubernetes-map-type: atomic, properties: {cidr: {type: string}}}
  - apply:
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: demo}
      spec: {ranges: [{cidr: 192.0.2.0/24}, {cidr: 198.51.100.0/24}]}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {ranges: [{cidr: 192.0.2.0/24}]}}
  - assert:
      object: widget/demo
      fields:
        spec.ranges: [{cidr: 192.0.2.0/24}]
