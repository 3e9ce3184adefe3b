description: A containerPort changed while moving away from client-side apply replaces the old port.
source: https://github.com/kubernetes/kubernetes/issues/80914
why: >-
  The number is the item's key, so the new port is added beside the one that the old manager owns. Helm refuses an
  object that it did not install.
remedy: Give the old manager's fields to the new one before applying.
tags: [hand-overs, ports]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - {name: web, image: example.com/web:1, ports: [{containerPort: 80, protocol: TCP}]}
    by: client-side
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - {name: web, image: example.com/web:1, ports: [{containerPort: 8080, protocol: TCP}]}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].ports: [{containerPort: 8080, protocol: TCP}]
