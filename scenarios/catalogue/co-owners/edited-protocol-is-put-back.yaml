description: Applying the manifest makes a Service's only port TCP again after someone changed it to UDP.
source: https://github.com/kubernetes/kubernetes/issues/118725
why: >-
  The protocol is part of a port's key, so the edited port is another item. Server-side apply keeps both, and two
  ports need names.
remedy: Replace the list of ports.
tags: [co-owners, drift, ports]
steps:
  - apply: &web
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: web}, ports: [{port: 80, protocol: TCP}]}
  - patch:
      object: service/web
      manager: kubectl-edit
      json: [{op: replace, path: /spec/ports/0/protocol, value: UDP}]
  - apply: *web
  - assert:
      object: service/web
      fields:
        spec.ports: [{port: 80, protocol: TCP, targetPort: 80}]
