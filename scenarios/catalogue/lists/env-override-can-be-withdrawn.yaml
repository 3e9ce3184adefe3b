description: A variable is overridden by listing it again; when the override goes, the first value holds.
source: https://github.com/helm/helm/issues/31529
why: Server-side apply refuses the repeated name. A strategic merge patch deletes by name, so both entries go.
remedy: Have the chart emit each name once.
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
                  - {name: LEVEL, value: info}
                  - {name: PORT, value: "80"}
                  - {name: LEVEL, value: debug}
  - assert:
      object: deployment/web
      count:
        spec.template.spec.containers[name=web].env[name=LEVEL,value=debug]: 1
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
              - {name: web, image: example.com/web:1, env: [{name: LEVEL, value: info}, {name: PORT, value: "80"}]}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].env[name=LEVEL].value: info
