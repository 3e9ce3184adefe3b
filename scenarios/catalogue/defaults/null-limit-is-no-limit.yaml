description: A container whose CPU limit is null has no CPU limit.
source: https://github.com/kubernetes/kubernetes/issues/135423
why: >-
  The server reads a null quantity as zero, which is below the request. Only client-side apply removes the null first.
remedy: Leave the key out.
tags: [defaults]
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
              - name: web
                image: example.com/web:1
                resources: {requests: {cpu: 100m}, limits: {cpu: null, memory: 1Gi}}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].resources.limits: {memory: 1Gi}
