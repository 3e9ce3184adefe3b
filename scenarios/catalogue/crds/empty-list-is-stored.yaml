description: A custom resource written with an empty list installs, and has that list.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/1376
why: >-
  A tool that does not keep an empty list apart from a missing one finds its own result inconsistent, or drops the
  list.
remedy: Send the manifest's values as they are.
tags: [crds, lists]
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
                  spec: {type: object, properties: {colour: {type: string}, env: {type: array, items: {type: string}}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {colour: red, env: []}}
  - assert:
      object: widget/demo
      fields:
        spec: {colour: red, env: []}
