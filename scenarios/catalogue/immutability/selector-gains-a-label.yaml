description: A release whose selector has one more label applies over the old one.
source: https://github.com/bitnami/sealed-secrets/issues/395
why: A Deployment's selector is immutable, so only deleting and creating it can change it.
remedy: Keep selectors fixed, or delete the Deployment first.
tags: [immutability]
requires: [recreate]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web, release: main}}
        template:
          metadata: {labels: {app: web, release: main}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - assert:
      object: deployment/web
      fields:
        spec.selector.matchLabels.release: main
