description: Applying the manifest puts back a hand-edited custom resource, as it does a built-in object.
source: https://github.com/helm/helm/issues/9937
why: >-
  For custom resources Helm 3 compares only the old manifest with the new. Server-side apply reports a conflict with
  the editor.
remedy: Apply server-side and force the conflict.
tags: [ownership, drift, crds]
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
                  spec: {type: object, properties: {colour: {type: string}}}
  - apply: &demo {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {colour: red}}
  - patch:
      object: widget/demo
      manager: kubectl-edit
      merge: {spec: {colour: blue}}
  - apply: *demo
  - assert:
      object: widget/demo
      fields:
        spec.colour: red
