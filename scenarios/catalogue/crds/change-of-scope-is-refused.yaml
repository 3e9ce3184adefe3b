description: A CRD that changes its scope is refused, and is not recreated at the cost of its resources.
source: https://github.com/istio/istio/pull/7271
why: The scope is immutable. A tool that recreates what it cannot update deletes every object of the kind.
remedy: Never recreate a CRD that has objects. Give the new scope a new kind.
tags: [crds, immutability]
level: core
steps:
  - apply:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Cluster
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
  - create: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
  - apply:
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
    expect: {error: scope}
  - assert:
      object: widget/demo
      fields:
        spec.size: 1
