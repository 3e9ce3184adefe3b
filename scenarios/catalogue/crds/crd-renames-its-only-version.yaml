description: A CRD whose only version goes from alpha to beta, with the same schema, upgrades and keeps its resources.
source: https://github.com/rancher/k3k/issues/576
why: The objects are stored in the old version, which the new CRD lacks. No release in between has both.
remedy: >-
  Store in the new version beside the old, rewrite every object, and remove the old one from status.storedVersions.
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
          - name: v1alpha1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {size: {type: integer}}}
  - create: {apiVersion: example.com/v1alpha1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
  - apply:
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
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {size: {type: integer}}}
  - assert:
      object: widget.v1beta1.example.com/demo
      fields:
        spec.size: 1
