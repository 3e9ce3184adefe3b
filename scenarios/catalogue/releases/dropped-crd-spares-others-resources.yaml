description: Removing an operator's release does not delete the resources that people made of its CRD.
source: https://github.com/fluxcd/flux/pull/1543
why: Deleting a CRD deletes every object of its kind, in every namespace.
remedy: Keep a CRD for as long as it has objects.
tags: [releases, pruning, crds]
requires: [prune]
steps:
  - apply:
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
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: operator}}
  - create:
      - {apiVersion: v1, kind: Namespace, metadata: {name: customers}}
      - {apiVersion: example.com/v1, kind: Widget, metadata: {name: theirs, namespace: customers}, spec: {size: 1}}
  - apply: []
  - assert:
      - object: crd/widgets.example.com
        absent: [metadata.deletionTimestamp]
      - object: widget/theirs
        namespace: customers
        gone: false
      - object: configmap/operator
        gone: true
