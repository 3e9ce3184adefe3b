description: A CRD and the release's resources of its kind can be dropped in one apply.
source: https://github.com/Lillecarl/easykubenix/issues/46
why: A tool that deletes in the order of applying removes the kind first, and then fails on its objects.
remedy: Delete in the reverse of the order of applying.
tags: [pruning, crds, ordering]
requires: [prune]
steps:
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - &crd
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
    expect: created
  - apply: [*kept, *crd, {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}]
  - apply: *kept
  - apply: *kept
  - assert:
      object: crd/widgets.example.com
      gone: true
