description: The status of a custom resource whose kind has no status subresource is written like any other field.
source: https://github.com/skyhook-io/radar/pull/605
why: A tool that strips status from every manifest drops the change, and reports success.
remedy: Strip status only where discovery shows the subresource.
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
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, status: {phase: Draft}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, status: {phase: Approved}}
  - assert:
      object: widget/demo
      fields:
        status.phase: Approved
