description: A renamed container replaces the old one, though something has removed the last-applied annotation.
source: https://github.com/kubernetes/kubernetes/issues/63982
why: The annotation is client-side apply's only record, so the old container looks like someone else's, and both run.
remedy: Apply server-side, where the server keeps the record.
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
            containers: [{name: web-150, image: example.com/web:150}]
  - patch:
      object: deployment/web
      merge: {metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: null}}}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web-151, image: example.com/web:151}]
  - assert:
      object: deployment/web
      count:
        spec.template.spec.containers: 1
      present:
        - spec.template.spec.containers[name=web-151]
