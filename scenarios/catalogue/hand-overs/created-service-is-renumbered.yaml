description: A Service that began with `create` has the new port alone after its number changes.
source: https://github.com/kubernetes/kubernetes/issues/39144
why: >-
  The old port is not the tool's to remove, so the Service would have two, and those need names. Helm refuses an
  object that it did not install.
remedy: Create with `kubectl apply`, or apply the old manifest client-side first.
tags: [hand-overs, ports]
steps:
  - create:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: web}, ports: [{port: 80}]}
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: web}, ports: [{port: 8080}]}
  - assert:
      object: service/web
      fields:
        spec.ports[0].port: 8080
      count:
        spec.ports: 1
