description: A CRD and a resource of its kind install in one apply, though discovery lags behind the CRD.
why: The tool asks discovery for the new kind before it writes the CRD, or only once after it.
remedy: Take the new kind's names from its CRD, or ask discovery until it lists the kind.
tags: [retries, crds]
steps:
  - fault: {discovery: late, times: 2}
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
