description: A null in a nullable field stays null, and does not become the default.
source: https://github.com/kubernetes/kubernetes/issues/129456
why: 'To client-side apply a null means "remove", so the server sees no field and fills in the default.'
remedy: Apply server-side.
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
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec:
                    type: object
                    properties: {size: {type: integer}, limit: {type: string, nullable: true, default: small}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1, limit: large}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1, limit: null}}
  - assert:
      object: widget/demo
      fields:
        spec: {size: 1, limit: null}
