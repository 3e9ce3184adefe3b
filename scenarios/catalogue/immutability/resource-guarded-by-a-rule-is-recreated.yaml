description: A custom resource is made anew when a field changes that a rule of its CRD holds fixed.
source: https://github.com/fluxcd/pkg/pull/610
why: The tool recreates only after the refusals that built-in kinds give, and a CRD's rule words its own.
remedy: Recreate when the server refuses the update and would take the same manifest as a new object.
tags: [immutability, crds]
requires: [recreate]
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
                      region:
                        type: string
                        x-kubernetes-validations: [{rule: self == oldSelf, message: Value is immutable}]
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {region: east}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {region: west}}
  - assert:
      object: widget/demo
      fields:
        spec.region: west
