description: After a release adds a field to its CRD, its resource can use the field.
source: https://github.com/couchbase-partners/helm-charts/issues/78
why: >-
  A tool that installs CRDs once and never upgrades them, as Helm does with `crds/`, leaves the server to prune the
  field.
remedy: Apply CRDs like any other object.
tags: [crds]
level: core
steps:
  - apply:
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
                  spec: {type: object, properties: {size: {type: integer}, colour: {type: string}}}
  - apply: [*crd, {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1, colour: red}}]
  - assert:
      object: widget/demo
      fields:
        spec.colour: red
