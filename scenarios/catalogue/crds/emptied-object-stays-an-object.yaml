description: An object that loses its only key is stored as {}, as it is on a fresh install.
source: https://github.com/kubernetes/kubernetes/issues/135841
why: Server-side apply turns the emptied object into null, which the schema refuses.
remedy: Drop the object from the manifest altogether, or apply client-side.
tags: [crds, removal]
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
                      size: {type: integer}
                      repair: {type: object, properties: {eager: {type: boolean}}}
  - apply:
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: demo}
      spec: {size: 1, repair: {eager: true}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1, repair: {}}}
  - assert:
      object: widget/demo
      fields:
        spec.repair: {}
