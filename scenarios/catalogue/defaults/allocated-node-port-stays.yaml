description: A NodePort Service whose manifest names no node port keeps the one that it has when it is edited.
source: https://github.com/kubernetes/kubernetes/issues/23551
why: The tool writes the ports as the manifest has them, or makes the Service anew, and the server picks another number.
remedy: Patch only what changed.
tags: [defaults, ports]
level: core
steps:
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: NodePort, selector: {app: web}, ports: [{name: http, port: 80}]}
  # A known number stands in for the one that the server chose.
  - patch:
      object: service/web
      manager: allocator
      json: [{op: replace, path: /spec/ports/0/nodePort, value: 30021}]
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: NodePort, selector: {app: web}, ports: [{name: http, port: 80, targetPort: 8080}]}
  - assert:
      object: service/web
      fields:
        spec.ports[name=http].nodePort: 30021
        spec.ports[name=http].targetPort: 8080
