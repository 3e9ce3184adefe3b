description: Setting replicas to 0 and a flag to false changes them.
why: A tool that passes manifests through structs which omit empty values never sends the 0 or the false.
remedy: Keep manifests as untyped JSON.
tags: [contract]
level: core
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 2
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}], automountServiceAccountToken: true}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 0
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}], automountServiceAccountToken: false}
  - assert:
      object: deployment/web
      fields:
        spec.replicas: 0
        spec.template.spec.automountServiceAccountToken: false
