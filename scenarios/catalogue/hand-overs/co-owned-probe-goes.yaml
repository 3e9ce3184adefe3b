description: A probe that leaves the manifest is removed, though the Deployment's installer also set it.
source: https://github.com/sapcc/helm-charts/pull/11981
why: >-
  Server-side apply removes a field only when its last owner lets go, and the installer never does. Helm refuses an
  object that it did not install.
remedy: Remove the installer's entry from managedFields.
tags: [hand-overs, probes, removal]
steps:
  - create: &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - {name: web, image: example.com/web:1, livenessProbe: {httpGet: {path: /healthz, port: 8080}}}
  - apply: *web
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
      absent:
        - spec.template.spec.containers[name=web].livenessProbe
