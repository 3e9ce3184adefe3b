description: Changing `serviceAccount`, the old name of `serviceAccountName`, changes the Pods' account.
why: The server copied the first value to `serviceAccountName`, which the tool leaves alone, and which wins.
remedy: Write `serviceAccountName`.
tags: [defaults, found-by-hunt]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {serviceAccount: reader, containers: [{name: web, image: example.com/web:1}]}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {serviceAccount: writer, containers: [{name: web, image: example.com/web:1}]}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.serviceAccountName: writer
