description: A CRD of more than 256 KiB can be applied.
source: https://github.com/prometheus-operator/prometheus-operator/issues/4367
why: Client-side apply copies the manifest into an annotation, and annotations may hold 256 KiB in all.
remedy: Apply server-side.
tags: [crds]
steps:
  - apply:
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
                      part1: &part
                        type: object
                        properties:
                          group1: &group
                            type: object
                            properties:
                              field1: &leaf
                                type: string
                                description: |
                                  This line is filler: ten of it describe each of 343 fields, which makes a CRD of over 256 KiB.
                                  This line is filler: ten of it describe each of 343 fields, which makes a CRD of over 256 KiB.
                                  This line is filler: ten of it describe each of 343 fields, which makes a CRD of over 256 KiB.
                                  This line is filler: ten of it describe each of 343 fields, which makes a CRD of over 256 KiB.
                                  This line is filler: ten of it describe each of 343 fields, which makes a CRD of over 256 KiB.
                                  This line is filler: ten of it describe each of 343 fields, which makes a CRD of over 256 KiB.
                                  This line is filler: ten of it describe each of 343 fields, which makes a CRD of over 256 KiB.
                                  This line is filler: ten of it describe each of 343 fields, which makes a CRD of over 256 KiB.
                                  This line is filler: ten of it describe each of 343 fields, which makes a CRD of over 256 KiB.
                                  This line is filler: ten of it describe each of 343 fields, which makes a CRD of over 256 KiB.
                              field2: *leaf
                              field3: *leaf
                              field4: *leaf
                              field5: *leaf
                              field6: *leaf
                              field7: *leaf
                          group2: *group
                          group3: *group
                          group4: *group
                          group5: *group
                          group6: *group
                          group7: *group
                      part2: *part
                      part3: *part
                      part4: *part
                      part5: *part
                      part6: *part
                      part7: *part
    expect: created
