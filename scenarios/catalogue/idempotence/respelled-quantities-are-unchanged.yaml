description: An unchanged Deployment is reported as unchanged, however its quantities are spelled.
source: https://github.com/kubernetes/kubernetes/issues/116135
why: The server stores 1000m as 1 and 1024Mi as 1Gi, and the tool compares the text.
remedy: Write quantities as the server prints them.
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
            containers:
              - {name: web, image: example.com/web:1, resources: {limits: {cpu: 1000m, memory: 1024Mi}}}
    expect: created
  - apply: *web
    expect: unchanged
    reports: unchanged
