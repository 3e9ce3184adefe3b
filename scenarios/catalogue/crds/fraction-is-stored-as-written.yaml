description: A custom resource with the number 99.9 installs, and applies again.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/1659
why: 99.9 has no exact binary form, so a tool with numbers of its own fails to convert it, or finds that it changed.
remedy: Read and write numbers as JSON does.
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
                  spec: {type: object, properties: {objective: {type: number}}}
  - apply: &demo {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {objective: 99.9}}
  - apply: *demo
    expect: unchanged
  - assert:
      object: widget/demo
      fields:
        spec.objective: 99.9
