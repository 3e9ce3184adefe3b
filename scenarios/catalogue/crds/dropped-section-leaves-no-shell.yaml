description: A section that leaves a custom resource's manifest goes whole.
source: https://github.com/kubernetes-sigs/structured-merge-diff/issues/171
why: Only the section's fields are on record as the applier's, so a merge that removes just those leaves the section.
remedy: Remove a struct when its last field goes.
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
                  spec:
                    type: object
                    properties:
                      size: {type: integer}
                      draining: {type: object, properties: {seconds: {type: integer}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1, draining: {seconds: 30}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
  - assert:
      object: widget/demo
      fields:
        spec: {size: 1}
