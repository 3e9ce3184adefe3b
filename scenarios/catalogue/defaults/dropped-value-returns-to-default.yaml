description: A field that leaves the manifest goes back to its default.
why: A tool that never removes fields keeps the old value, where a fresh install has the default.
remedy: Remove the field; the server fills in the default.
tags: [defaults, removal]
level: core
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        revisionHistoryLimit: 2
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}], terminationGracePeriodSeconds: 300}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - assert:
      object: deployment/web
      fields:
        spec.revisionHistoryLimit: 10
        spec.template.spec.terminationGracePeriodSeconds: 30
