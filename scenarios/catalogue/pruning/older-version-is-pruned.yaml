description: A custom resource applied through an older served version is deleted when it leaves the release.
source: https://github.com/pipe-cd/pipecd/issues/6148
why: A tool that lists live objects in the preferred version, and matches on apiVersion, does not recognise it.
remedy: Identify objects by group and kind, without the version.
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
          - name: v1beta1
            served: true
            storage: false
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {size: {type: integer}}}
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
      - {apiVersion: example.com/v1beta1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
    expect: created
  - apply: *kept
  - assert:
      object: widget/demo
      gone: true
