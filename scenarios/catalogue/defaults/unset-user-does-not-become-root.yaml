description: A security context that sets only fsGroup leaves the user and the group to the image.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/695
why: >-
  A tool that reads the manifest into types of its own sends zero for the numbers that were left out, and zero is
  root.
remedy: Keep a missing value apart from zero.
tags: [defaults]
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
          spec:
            securityContext: {fsGroup: 100}
            containers: [{name: web, image: example.com/web:1}]
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.securityContext: {fsGroup: 100}
