description: A Deployment that was accepted with a pull secret whose name is blank takes a new image.
source: https://github.com/oracle-quickstart/oci-kubernetes-monitoring/pull/92
why: The server stores the item without its key, and no later strategic merge can place it.
remedy: Leave imagePullSecrets out when there is no secret to name.
tags: [lists]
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
            imagePullSecrets: [{name: ""}]
            containers: [{name: web, image: example.com/web:1}]
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            imagePullSecrets: [{name: ""}]
            containers: [{name: web, image: example.com/web:2}]
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].image: example.com/web:2
