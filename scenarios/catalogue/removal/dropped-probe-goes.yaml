description: A liveness probe that leaves the manifest goes whole.
source: https://github.com/kubernetes/kubernetes/issues/99037
why: Early server-side apply removed the handler and kept the probe's defaulted timings, which is no valid probe.
remedy: Use a current server, and remove the probe as one field.
tags: [removal, probes]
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
              - name: web
                image: example.com/web:1
                livenessProbe: {exec: {command: [/bin/true]}}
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
