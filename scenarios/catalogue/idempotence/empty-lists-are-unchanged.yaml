description: >-
  An unchanged Deployment with `volumes: []` and `volumeMounts: []` is not written, and is reported as unchanged.
source: https://github.com/pulumi/pulumi-kubernetes/issues/631
why: The server stores no empty list, so the manifest always seems to add one.
remedy: Leave empty lists out, or compare with the result of a dry run.
tags: [idempotence]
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
            containers: [{name: web, image: example.com/web:1, volumeMounts: []}]
            volumes: []
    expect: created
  - apply: *web
    expect: unchanged
    reports: unchanged
