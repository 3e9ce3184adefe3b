description: >-
  A CRD first installed as v1beta1 upgrades to a v1 manifest with `preserveUnknownFields: false`, and prunes from then
  on.
source: https://github.com/argoproj/argo-rollouts/issues/1272
why: >-
  v1beta1 defaults preserveUnknownFields to true. A tool that drops the false as an empty value leaves it so, and the
  server refuses the schema's defaults.
remedy: "Keep `preserveUnknownFields: false` in the manifest while such CRDs remain."
tags: [crds]
kubernetes: "1.21"
steps:
  - apply:
      apiVersion: apiextensions.k8s.io/v1beta1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, version: v1}
  - apply:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        preserveUnknownFields: false
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {size: {type: integer, default: 1}}}
  - assert:
      object: crd.v1.apiextensions.k8s.io/widgets.example.com
      absent:
        - spec.preserveUnknownFields
  - create: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {stray: value}}
  - assert:
      object: widget/demo
      fields:
        spec: {size: 1}
