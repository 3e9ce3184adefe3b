description: A custom resource applies although its plural is not its kind with an s.
source: https://github.com/IBM/cloud-pak-operations-cli/issues/99
why: A tool that guesses the plural asks for a path that does not exist.
remedy: Take the plural from discovery.
tags: [crds]
level: core
steps:
  - create:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: sheep.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Sheep, plural: sheep}
        versions:
          - name: v1
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - apply: {apiVersion: example.com/v1, kind: Sheep, metadata: {name: demo}, spec: {colour: black}}
  - assert:
      object: sheep/demo
      fields:
        spec.colour: black
