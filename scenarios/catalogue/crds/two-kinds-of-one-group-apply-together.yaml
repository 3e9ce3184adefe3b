description: Resources of two kinds from one API group and version each arrive as their own kind.
source: https://github.com/eclipse-jkube/jkube/pull/452
why: The tool finds a resource's CRD by group and version alone, and sends both to the first.
remedy: Match the kind too.
tags: [crds]
level: core
steps:
  - create:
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
                    spec: {type: object, properties: {size: {type: integer}}}
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: gadgets.example.com}
        spec:
          group: example.com
          scope: Namespaced
          names: {kind: Gadget, plural: gadgets}
          versions:
            - name: v1
              served: true
              storage: true
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec: {type: object, properties: {size: {type: integer}}}
  - apply:
      - {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
      - {apiVersion: example.com/v1, kind: Gadget, metadata: {name: demo}, spec: {size: 2}}
  - assert:
      - object: widget/demo
        fields:
          spec.size: 1
      - object: gadget/demo
        fields:
          spec.size: 2
