description: A NodePort Service can become a ClusterIP one, and gives up its node port.
source: https://github.com/kubernetes/kubectl/issues/221
why: The node port was allocated, not applied, so no tool removes it. Old servers then refuse it on a ClusterIP Service.
remedy: "Use a current server, which clears it, or set `nodePort: null`."
tags: [unions, ports]
level: core
steps:
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: NodePort, selector: {app: web}, ports: [{port: 80}]}
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: ClusterIP, selector: {app: web}, ports: [{port: 80}]}
  - assert:
      object: service/web
      fields:
        spec.type: ClusterIP
      absent:
        - spec.ports[port=80].nodePort
