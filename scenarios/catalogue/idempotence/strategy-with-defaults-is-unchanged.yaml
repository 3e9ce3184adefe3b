description: "A Deployment whose strategy says only `type: RollingUpdate` is reported unchanged."
why: The patch keeps only the keys of `strategy` that the manifest has, and the server fills `rollingUpdate` in again.
remedy: Write `rollingUpdate` out, or leave `strategy` out.
tags: [idempotence, unions, found-by-hunt]
steps:
  - apply: &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        strategy: {type: RollingUpdate}
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
    expect: created
  - apply: *web
    expect: unchanged
    reports: unchanged
