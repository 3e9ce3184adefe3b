description: >-
  A Deployment that sets its own time for a toleration which the cluster also gives to Pods is left alone by a second
  apply.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/2376
why: >-
  A tool that hides the cluster's own tolerations from its comparison hides this one too, and adds it again for ever.
remedy: Ignore only what the manifest does not set.
tags: [idempotence, tolerations]
level: core
steps:
  - apply: &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: example.com/web:1}]
            tolerations:
              - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 10}
    expect: created
  - apply: *web
    expect: unchanged
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.tolerations:
          - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 10}
