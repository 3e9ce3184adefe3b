description: After `kubectl rollout undo`, applying the new manifest gives exactly its containers.
source: https://github.com/kubernetes/kubernetes/issues/94698
why: The undo brings the old container back behind the tool's record, so it looks like someone else's.
remedy: Roll back by applying the old manifest.
tags: [ownership, drift]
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
              - {name: old-helper, image: example.com/helper:1}
  - apply: &web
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
              - {name: new-helper, image: example.com/helper:1}
  - patch:
      object: deployment/web
      manager: kubectl
      json:
        - op: replace
          path: /spec/template/spec/containers
          value: [{name: web, image: example.com/web:1}, {name: old-helper, image: example.com/helper:1}]
  - apply: *web
  - assert:
      object: deployment/web
      absent:
        - spec.template.spec.containers[name=old-helper]
      present:
        - spec.template.spec.containers[name=new-helper]
