description: Two appliers each keep their own item in a custom resource's keyed list.
source: https://github.com/openshift/api/pull/2619
why: A JSON merge patch replaces the list, whatever the CRD says of its keys.
remedy: "Give the list `x-kubernetes-list-type: map`, and apply server-side."
tags: [ownership, crds, lists]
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
                      parts:
                        type: array
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys: [name]
                        items:
                          type: object
                          properties: {name: {type: string}, size: {type: integer}}
                          required: [name]
  - apply:
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: demo}
      spec: {parts: [{name: ours, size: 1}]}
  - patch:
      object: widget/demo
      manager: other-team
      apply:
        spec: {parts: [{name: theirs, size: 1}]}
  - apply:
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: demo}
      spec: {parts: [{name: ours, size: 2}]}
  - assert:
      object: widget/demo
      fields:
        spec.parts[name=ours].size: 2
        spec.parts[name=theirs].size: 1
