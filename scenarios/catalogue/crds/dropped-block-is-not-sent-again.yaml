description: A custom resource can change from one block of settings to another that excludes it.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/2796
why: A tool that fills its request from the object that it last saw sends the dropped block again.
remedy: Send only what the manifest has.
tags: [crds, removal, unions]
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
                  spec:
                    type: object
                    oneOf: [{required: [image]}, {required: [imagePolicy]}]
                    properties:
                      image: {type: object, properties: {tag: {type: string}}}
                      imagePolicy: {type: object, properties: {schedule: {type: string}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {imagePolicy: {schedule: daily}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {image: {tag: stable}}}
  - assert:
      object: widget/demo
      fields:
        spec: {image: {tag: stable}}
