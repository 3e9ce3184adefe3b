description: A custom resource that keeps its settings under a key other than spec installs with them.
source: https://github.com/pulumi/pulumi-kubernetes/issues/1694
why: A tool that carries only metadata and spec drops the rest.
remedy: Send every top-level field.
tags: [crds]
level: core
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
                  configuration: {type: object, properties: {workers: {type: integer}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, configuration: {workers: 8}}
  - assert:
      object: widget/demo
      fields:
        configuration.workers: 8
