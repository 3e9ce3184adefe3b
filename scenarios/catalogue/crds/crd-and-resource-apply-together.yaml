description: A CRD and a resource of its kind install in one apply.
source: https://github.com/kubernetes/kubectl/issues/1179
why: The tool looks up every kind before it writes anything, and the new kind is not served yet.
remedy: Apply CRDs first, and wait until they are established.
tags: [crds]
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
      - {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
  - assert:
      object: widget/demo
      fields:
        spec.size: 1
