description: A manifest that carries an empty status applies without fighting the controller.
source: https://github.com/open-cluster-management-io/api/pull/76
why: >-
  Generated manifests often end in a blank status. Sent to the status subresource, or to a CRD without one, it
  overwrites or conflicts.
remedy: Strip status from manifests, and give the CRD a status subresource.
tags: [ownership, crds]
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
            subresources: {status: {}}
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {size: {type: integer}}}
                  status:
                    type: object
                    properties: {notes: {type: array, items: {type: string}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}, status: {notes: []}}
  - patch:
      object: widget/demo
      manager: widget-controller
      subresource: status
      merge: {status: {notes: [ready]}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 2}, status: {notes: []}}
  - assert:
      object: widget/demo
      fields:
        spec.size: 2
        status.notes: [ready]
