description: A custom resource with no annotations of its own is left alone after a controller has annotated it.
source: https://github.com/hashicorp/terraform-provider-kubernetes-alpha/issues/193
why: A tool that compares the whole object sees a map where it planned none, and replaces the object.
remedy: Compare only the fields that the manifest sets.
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
  - apply: &demo {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {colour: red}}
  - patch:
      object: widget/demo
      manager: notifier
      merge: {metadata: {annotations: {example.com/notified: deployed}}}
  - apply: *demo
    expect: unchanged
  - assert:
      object: widget/demo
      fields:
        metadata.annotations["example.com/notified"]: deployed
