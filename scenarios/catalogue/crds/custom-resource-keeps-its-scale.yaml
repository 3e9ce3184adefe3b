description: A custom resource whose manifest leaves replicas out can be scaled, and keeps that count.
source: https://github.com/argoproj/argo-rollouts/issues/119
why: Without replicas the scale subresource cannot be read, and a tool that replaces the object removes the count again.
remedy: Give replicas a default in the schema, and send only the fields in the manifest.
tags: [crds, autoscalers, ownership]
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
            subresources: {scale: {specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas"}}
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {size: {type: integer}, replicas: {type: integer}}}
                  status: {type: object, properties: {replicas: {type: integer}}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}
  - patch:
      object: widget/demo
      manager: kube-controller-manager
      subresource: scale
      merge: {spec: {replicas: 3}}
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 2}}
  - assert:
      object: widget/demo
      fields:
        spec: {size: 2, replicas: 3}
