description: A Deployment that was accepted with one variable listed twice can have its values changed.
source: https://github.com/kubernetes/kubernetes/issues/86163
why: A strategic merge patch cannot order two items of one key, and server-side apply refuses them outright.
remedy: Keep variable names unique.
tags: [lists, duplicates]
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
                  - {name: MODE, value: slow}
                  - {name: COLOUR, value: red}
                  - {name: MODE, value: slow}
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
                  - {name: MODE, value: fast}
                  - {name: COLOUR, value: blue}
                  - {name: MODE, value: fast}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].env[name=COLOUR].value: blue
      count:
        spec.template.spec.containers[name=web].env[name=MODE,value=slow]: 0
