description: A container that declares one port twice, as `create` allows, can be applied.
source: https://github.com/apache/camel-k/issues/2212
why: Server-side apply refuses two items of one key, though validation accepts them.
remedy: Declare each port once.
tags: [lists, duplicates, ports]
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
                ports: [{name: http, containerPort: 8080}, {name: metrics, containerPort: 8080}]
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].ports[name=metrics].containerPort: 8080
