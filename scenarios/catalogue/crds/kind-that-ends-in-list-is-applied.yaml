description: A custom resource whose kind ends in `List` is applied like any other.
source: https://github.com/crossplane-contrib/provider-kafka/issues/56
why: The tool takes it for a list by its name, finds no items, and applies nothing.
remedy: Take a document for a list only if it has `items`.
tags: [crds]
level: core
steps:
  - create:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: accesslists.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: AccessList, plural: accesslists}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {size: {type: integer}}}
  - apply: {apiVersion: example.com/v1, kind: AccessList, metadata: {name: demo}, spec: {size: 1}}
  - assert:
      object: accesslist/demo
      fields:
        spec.size: 1
