description: A nullable field that had a value can be set back to null.
source: https://github.com/kubernetes/kubernetes/issues/101036
why: In a merge patch null means removal, so the field goes, although a first apply could store it.
remedy: Apply server-side.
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
                  spec: {type: object, properties: {colour: {type: string}, limit: {type: integer, nullable: true}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {colour: red, limit: 5}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {colour: red, limit: null}}
  - assert:
      object: widget/demo
      fields:
        spec: {colour: red, limit: null}
