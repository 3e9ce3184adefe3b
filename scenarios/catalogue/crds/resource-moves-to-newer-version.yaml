description: Changing a manifest's apiVersion to a newer served version applies cleanly.
source: https://github.com/fluxcd/flux2/issues/5715
why: >-
  Ownership is kept in the old version, whose schema lacks the field that the new one defaults, so server-side apply
  fails.
remedy: Rewrite the apiVersion in managedFields, or clear them.
tags: [crds, defaults]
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
            storage: false
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {size: {type: integer}}}
          - name: v2
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {size: {type: integer}, access: {type: string, default: closed}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
  - apply: {apiVersion: example.com/v2, kind: Widget, metadata: {name: demo}, spec: {size: 2}}
  - assert:
      object: widget.v2.example.com/demo
      fields:
        spec.size: 2
