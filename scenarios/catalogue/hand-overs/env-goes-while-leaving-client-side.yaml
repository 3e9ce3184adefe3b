description: A variable dropped in the very change that moves away from client-side apply is removed.
source: https://github.com/fluxcd/kustomize-controller/issues/486
why: >-
  The new manager never owned the variable, and forcing conflicts takes only fields that are in the manifest. Helm
  refuses an object that it did not install.
remedy: Give the old manager's fields to the new one before applying.
tags: [hand-overs, removal]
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
              - {name: web, image: example.com/web:1, env: [{name: MODE, value: fast}, {name: DEBUG, value: all}]}
    by: client-side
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
              - {name: web, image: example.com/web:1, env: [{name: MODE, value: fast}]}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].env: [{name: MODE, value: fast}]
