description: A field guarded by `self == oldSelf` keeps its first value, even if it is dropped and then set again.
source: https://github.com/kubernetes-sigs/agent-sandbox/pull/858
why: A transition rule runs only when both the old and the new object have the field.
remedy: "Add a rule on the parent: `has(self.zone) == has(oldSelf.zone)`."
limit: The server accepts both writes, and each is what its manifest asks for.
tags: [immutability, crds]
kubernetes: "1.34"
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
                      size: {type: integer}
                      zone: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1, zone: east}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
    expect: [succeeded, error]
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1, zone: west}}
    expect: error
  - assert:
      object: widget/demo
      fields:
        spec.zone: east
