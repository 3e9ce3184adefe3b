description: A probe can change its handler when a new tool takes over from server-side apply.
source: https://github.com/Lillecarl/easykubenix/issues/43
why: >-
  The old manager keeps its handler, and the server refuses a probe with two. Helm refuses an object that it did not
  install.
remedy: Keep the manager's name, or give its fields to the new one.
tags: [hand-overs, probes, unions]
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
              - {name: web, image: example.com/web:1, livenessProbe: {tcpSocket: {port: 8080}}}
    by: server-side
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
              - {name: web, image: example.com/web:1, livenessProbe: {httpGet: {path: /healthz, port: 8080}}}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].livenessProbe.httpGet.path: /healthz
      absent:
        - spec.template.spec.containers[name=web].livenessProbe.tcpSocket
