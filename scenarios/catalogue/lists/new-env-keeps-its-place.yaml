description: A variable added at the top stays ahead of the one that refers to it.
source: https://github.com/kubernetes/kubernetes/issues/47248
why: A merge by name appends new items, and `$(HOST)` only expands if HOST comes earlier.
remedy: Send `$setElementOrder`, or apply server-side.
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
              - {name: web, image: example.com/web:1, env: [{name: URL, value: http://localhost}]}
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
