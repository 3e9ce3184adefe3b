description: A manifest can move to the current API version after the server has stopped serving the one last applied.
source: https://github.com/helm/helm/issues/6969
why: The tool decodes its record of the last release before it upgrades, and finds no such version.
remedy: Identify recorded objects by group, kind and name, and read them in any served version.
tags: [crds]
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
  - apply: {apiVersion: example.com/v1beta1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
  - patch:
      object: crd/widgets.example.com
      json: [{op: replace, path: /spec/versions/0/served, value: false}]
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 2}}
  - assert:
      object: widget/demo
      fields:
        spec.size: 2
