description: A resource can be changed after its CRD has dropped a version in which a controller once wrote it.
source: https://github.com/kubernetes/kubernetes/issues/111937
why: >-
  An entry of managedFields names the removed version, and server-side apply fails when it converts the object to that.
remedy: Remove the stale entry, or update in place of applying.
tags: [crds, ownership]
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
          - name: v1alpha1
            served: true
            storage: false
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {size: {type: integer}}}
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {size: {type: integer}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
  - patch:
      object: widget.v1alpha1.example.com/demo
      manager: operator
      merge: {metadata: {labels: {seen: "yes"}}}
  - patch:
      object: crd/widgets.example.com
      json: [{op: remove, path: /spec/versions/0}]
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 2}}
  - assert:
      object: widget/demo
      fields:
        spec.size: 2
        metadata.labels.seen: "yes"
