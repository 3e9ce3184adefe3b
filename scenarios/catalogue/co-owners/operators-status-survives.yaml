description: An update keeps the status that an operator wrote into a custom resource with no status subresource.
source: https://github.com/helm/helm/issues/30789
why: Nothing on the server protects such a status, so a tool that replaces the object erases it.
remedy: Patch the object, or give the CRD a status subresource.
tags: [co-owners, crds]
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
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {colour: red}}
  - patch:
      object: widget/demo
      manager: operator
      merge: {status: {phase: Ready}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {colour: blue}}
  - assert:
      object: widget/demo
      fields:
        spec.colour: blue
        status.phase: Ready
