description: A value in a part of a custom resource that has no schema changes without the resource being replaced.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/1841
why: A tool with a type for each resource takes any change there for a change of type, and deletes the resource.
remedy: Treat fields without a schema as plain JSON.
tags: [crds]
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
                  spec: {type: object, properties: {config: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {config: {strict: true}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {config: {strict: false}}}
  - assert:
      object: widget/demo
      fields:
        spec.config: {strict: false}
