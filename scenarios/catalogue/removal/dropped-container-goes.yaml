description: A sidecar and a variable that leave the manifest leave the pod template.
why: A strategic merge patch keeps every list item that it does not tell the server to delete.
remedy: "Send `$patch: delete` for each dropped item, or apply server-side."
tags: [removal]
level: core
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
              - {name: proxy, image: example.com/proxy:1}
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
      absent:
        - spec.template.spec.containers[name=proxy]
