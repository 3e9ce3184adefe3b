description: A 64-bit integer in a custom resource is stored exactly, and a change of one arrives.
why: A tool that reads JSON numbers as floats rounds anything above 2^53.
remedy: Keep integers as integers.
tags: [crds]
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
                  spec: {type: object, properties: {seed: {type: integer, format: int64}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {seed: 9007199254740992}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {seed: 9007199254740993}}
  - assert:
      object: widget/demo
      fields:
        spec.seed: 9007199254740993
