description: >-
  A Deployment whose manifest carries a revision annotation takes a new image after the controller has counted on.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/1370
why: The annotation is the Deployment controller's, so the old number conflicts with it under server-side apply.
remedy: Remove deployment.kubernetes.io/revision from the manifest.
tags: [co-owners]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {deployment.kubernetes.io/revision: "1"}}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - patch:
      object: deployment/web
      manager: kube-controller-manager
      subresource: status
      merge: {metadata: {annotations: {deployment.kubernetes.io/revision: "2"}}}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {deployment.kubernetes.io/revision: "1"}}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:2}]}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].image: example.com/web:2
