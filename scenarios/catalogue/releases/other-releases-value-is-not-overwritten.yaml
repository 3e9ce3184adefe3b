description: >-
  A release that names another release's object by mistake is refused, and the object stays as its owner wants it.
source: https://github.com/fluxcd/kustomize-controller/issues/732
why: All releases write as one field manager, so the server sees no conflict, and each apply undoes the last.
remedy: Give each release its own field manager, or check a mark of ownership before writing.
tags: [releases, ownership]
requires: [prune]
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
            containers: [{name: web, image: example.com/web:1}]
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: example.com/web:2}]
    release: other
    expect: error
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].image: example.com/web:1
