description: A probe can change its handler on a Deployment that something else installed.
source: https://github.com/opendatahub-io/odh-dashboard/pull/9028
why: >-
  The old handler belongs to the installer, so it stays beside the new one and the server refuses both. Helm refuses
  the object itself.
remedy: Patch the old handler to null while adding the new one.
tags: [unions, probes, hand-overs]
steps:
  - create:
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
              - name: web
                image: example.com/web:1
                livenessProbe: {exec: {command: [/bin/check]}}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].livenessProbe.exec.command: [/bin/check]
      absent:
        - spec.template.spec.containers[name=web].livenessProbe.tcpSocket
