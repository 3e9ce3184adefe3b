description: When a manifest moves to the same kind in another API group, the new object is made and the old one goes.
source: https://github.com/helm/helm/pull/12581
why: The tool matches old and new manifests by kind and name, and takes two different objects for one.
remedy: Compare the group too.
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
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
  - apply: {apiVersion: example.org/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
  - assert:
      - object: widget.v1.example.org/demo
        fields:
          spec.size: 1
      - object: widget.v1.example.com/demo
        gone: true
