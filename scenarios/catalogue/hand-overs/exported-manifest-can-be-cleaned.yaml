description: An object first applied from an export, resourceVersion and all, takes a manifest without it.
source: https://github.com/openshift/origin/issues/19905
why: >-
  The last-applied annotation holds the resourceVersion, so the next patch removes it, and a custom resource cannot be
  updated without one. Helm refuses an object that it did not install.
remedy: Strip server fields from exports, and from the annotation with `kubectl apply edit-last-applied`.
tags: [hand-overs, crds]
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
                  spec: {type: object, properties: {size: {type: integer}}}
  - apply:
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: demo, resourceVersion: "111"}
      spec: {size: 1}
    by: client-side
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 2}}
  - assert:
      object: widget/demo
      fields:
        spec.size: 2
