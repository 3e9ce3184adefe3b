description: Applying a route again keeps the weights that the rollout controller added to its backends.
source: https://github.com/argoproj/argo-rollouts/issues/2185
why: A client-side patch of a custom resource replaces a list whole, even one whose keys the CRD declares.
remedy: Apply server-side, or make the tool ignore the weights.
tags: [co-owners, crds, lists]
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
                      backends:
                        type: array
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys: [name]
                        items:
                          type: object
                          required: [name]
                          properties: {name: {type: string}, weight: {type: integer}}
  - apply: &route
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: demo}
      spec: {backends: [{name: stable}, {name: canary}]}
  - patch:
      object: widget/demo
      manager: rollouts-controller
      merge: {spec: {backends: [{name: stable, weight: 100}, {name: canary, weight: 0}]}}
  - apply: *route
  - assert:
      object: widget/demo
      fields:
        spec.backends: [{name: stable, weight: 100}, {name: canary, weight: 0}]
