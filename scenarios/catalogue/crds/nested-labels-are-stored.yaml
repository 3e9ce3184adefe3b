description: Labels under a template's metadata in a custom resource are stored.
source: https://github.com/kubernetes/kubernetes/issues/103739
why: The schema says only that the nested metadata is an object, so the server prunes or refuses what is in it.
remedy: Declare labels in the schema, or mark the template `x-kubernetes-embedded-resource`.
limit: The server stores no field that the CRD's schema lacks.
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
                      template: {type: object, properties: {metadata: {type: object}, image: {type: string}}}
  - apply:
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: demo}
      spec:
        template: {metadata: {labels: {tier: web}}, image: example.com/web:1}
  - assert:
      object: widget/demo
      fields:
        spec.template.metadata: {labels: {tier: web}}
