description: A Deployment that `kubectl apply` made is taken over with the selector that it has.
source: https://github.com/carvel-dev/kapp/issues/138
why: The tool adds a label of its own to every selector, and a Deployment's selector is immutable.
remedy: Label the object, and leave its selector alone.
tags: [hand-overs, immutability]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: &spec
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: example.com/web:1}]
    by: client-side
  - apply: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {team: shop}}, spec: *spec}
  - assert:
      object: deployment/web
      fields:
        metadata.labels.team: shop
        spec.selector: {matchLabels: {app: web}}
