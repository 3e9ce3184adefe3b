description: A probe can change from tcpSocket to httpGet.
why: A merge that keeps the old handler gives a probe with two, which the server refuses.
remedy: Remove what left the manifest in the same request.
tags: [unions, probes]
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
              - {name: web, image: example.com/web:1, livenessProbe: {tcpSocket: {port: 8080}}}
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
