description: Requests and limits that leave the manifest leave the container.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/1230
why: A tool that lets the cluster fill in resources takes their absence for "no opinion", and plans no change.
remedy: Remove what you wrote before, even where the cluster could have written it.
tags: [removal]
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
            containers:
              - {name: web, image: example.com/web:1, resources: {requests: {cpu: 100m}, limits: {memory: 1Gi}}}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - assert:
      object: deployment/web
      absent:
        - spec.template.spec.containers[name=web].resources.requests
        - spec.template.spec.containers[name=web].resources.limits
