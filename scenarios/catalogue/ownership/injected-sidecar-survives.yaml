description: A container that a controller added survives a change of image.
why: A JSON merge patch or a replacement writes the containers list whole.
remedy: Merge containers by name.
tags: [ownership]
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
      manager: mesh-controller
      strategic:
        spec:
          template:
            spec: {containers: [{name: proxy, image: example.com/proxy:1}]}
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
        spec.template.spec.containers[name=web].image: example.com/web:2
      present:
        - spec.template.spec.containers[name=proxy]
