description: An init container added ahead of another runs ahead of it.
source: https://github.com/kubernetes/kubernetes/issues/104641
why: Older servers append new items under server-side apply, whatever their place in the manifest.
remedy: Use a current server, or replace the list.
tags: [lists, order]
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
              - {name: web, image: example.com/web:1}
            initContainers:
              - {name: migrate, image: example.com/web:1}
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
              - {name: web, image: example.com/web:1}
            initContainers:
              - {name: wait, image: example.com/web:1}
              - {name: migrate, image: example.com/web:1}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.initContainers[0].name: wait
        spec.template.spec.initContainers[1].name: migrate
