description: Dropping a custom resource succeeds though its CRD has been deleted in the meantime.
source: https://github.com/kubernetes-sigs/cli-utils/pull/338
why: The tool looks up the kind of each object in its record, and fails on one that the server no longer knows.
remedy: Take an object of an unknown kind as deleted.
tags: [pruning, crds]
requires: [prune]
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
                  spec: {type: object, properties: {size: {type: integer}}}
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: dropped}}
      - {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
  - delete: [widget/demo, crd/widgets.example.com]
  - apply: *kept
  - assert:
      object: configmap/dropped
      gone: true
