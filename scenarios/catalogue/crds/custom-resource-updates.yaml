description: A custom resource that exists takes a new value, and loses a dropped one.
source: https://github.com/brumhard/pulumi-k3s/issues/8
why: Custom resources refuse a replacement that has no resourceVersion, and take no strategic merge patch.
remedy: Use a JSON merge patch, or apply server-side.
tags: [crds, removal]
level: core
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
                  spec: {type: object, properties: {size: {type: integer}, colour: {type: string}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1, colour: red}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 2}}
  - assert:
      object: widget/demo
      fields:
        spec: {size: 2}
