description: An unchanged custom resource is reported as unchanged, though its schema defaults fields in list items.
source: https://github.com/argoproj/argo-helm/issues/3538
why: A merge patch compares lists whole, and the live items have the defaults.
remedy: Write the defaults out in the manifest.
tags: [idempotence, crds, defaults]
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
                      routes:
                        type: array
                        items:
                          type: object
                          properties: {host: {type: string}, weight: {type: integer, default: 1}}
  - apply: &demo
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: demo}
      spec: {routes: [{host: web}]}
    expect: created
  - apply: *demo
    expect: unchanged
    reports: unchanged
