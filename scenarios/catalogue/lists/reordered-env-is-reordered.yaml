description: Swapping two variables in the manifest swaps them in the container.
source: https://github.com/metacontroller/metacontroller/issues/562
why: A tool that compares lists by key sees no change, though the order decides what `$(NAME)` expands to.
remedy: Count a new order as a change.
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
              - name: web
                image: example.com/web:1
                env:
                  - {name: URL, value: http://$(HOST)}
                  - {name: HOST, value: db}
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
                env:
                  - {name: HOST, value: db}
                  - {name: URL, value: http://$(HOST)}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].env: [{name: HOST, value: db}, {name: URL, value: http://$(HOST)}]
