description: Where two API groups have a kind of one name, dropped objects of both are deleted.
source: https://github.com/Shopify/krane/pull/825
why: The tool lists the kinds to prune by name alone, and so finds only one of the two.
remedy: Identify a kind by its group and name.
tags: [pruning, crds]
requires: [prune]
steps:
  - create:
      - apiVersion: apiextensions.k8s.io/v1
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
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.example.org}
        spec:
          group: example.org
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
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - {apiVersion: example.com/v1, kind: Widget, metadata: {name: first}, spec: {size: 1}}
      - {apiVersion: example.org/v1, kind: Widget, metadata: {name: second}, spec: {size: 2}}
    expect: created
  - apply: *kept
  - assert:
      - object: widget.v1.example.com/first
        gone: true
      - object: widget.v1.example.org/second
        gone: true
