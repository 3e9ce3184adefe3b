description: One apply adds a field to a CRD and sets it in a resource, whichever is written first.
source: https://github.com/yehudacohen/typekro/issues/118
why: >-
  The CRD is established already, so nothing makes the resource wait. Under the old schema its field is pruned or
  refused.
remedy: Apply changed CRDs first, and wait for the new schema.
tags: [ordering, crds]
steps:
  - apply: &crd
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
  - apply: [*crd, {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}]
  - apply:
      - {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1, colour: red}}
      - apiVersion: apiextensions.k8s.io/v1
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
                    spec: {type: object, properties: {size: {type: integer}, colour: {type: string}}}
  - assert:
      object: widget/demo
      fields:
        spec.colour: red
