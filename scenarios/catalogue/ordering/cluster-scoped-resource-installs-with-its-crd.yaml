description: A cluster-scoped custom resource installs with its CRD, and is the same object to the next apply.
source: https://github.com/kluctl/kluctl/pull/660
why: Until the CRD exists the tool cannot ask for the kind's scope. It guesses a namespace, and then another identity.
remedy: Take the scope from the CRD in the manifests.
tags: [ordering, crds]
steps:
  - apply: &all
      - apiVersion: apiextensions.k8s.io/v1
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
      - {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
  - apply: *all
    expect: {widget/demo: unchanged}
