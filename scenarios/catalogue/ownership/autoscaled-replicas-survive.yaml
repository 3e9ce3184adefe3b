description: A new image does not reset the replicas of a Deployment whose manifest never set them.
why: A tool that replaces the object, or fills in defaults itself, sends one replica.
remedy: Send only the fields in the manifest.
tags: [ownership, autoscalers]
level: core
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - patch:
      object: deployment/web
      manager: kube-controller-manager
      subresource: scale
      merge: {spec: {replicas: 5}}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:2}]}
  - assert:
      object: deployment/web
      fields:
        spec.replicas: 5
        spec.template.spec.containers[name=web].image: example.com/web:2
