description: Where the platform adds a request of its own to each container, an apply succeeds and the next finds nothing to do.
source: https://github.com/prometheus-operator/prometheus-operator/issues/8049
why: The tool holds `resources` to its manifest as a whole. It takes the added request out, and admission puts it back.
remedy: Compare only the keys that the manifest has, or once had.
tags: [injectors, idempotence]
mutations:
  - kind: Deployment
    strategic: {spec: {template: {spec: {containers: [{name: web, resources: {requests: {ephemeral-storage: 1Gi}}}]}}}}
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
            containers: [{name: web, image: example.com/web:1, resources: {requests: {cpu: 250m}}}]
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].resources.requests: {cpu: 250m, ephemeral-storage: 1Gi}
  - apply: *web
    expect: unchanged
    reports: unchanged
