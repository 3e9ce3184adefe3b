description: A Service that serves port 53 over TCP can add UDP on it, and then drop TCP.
source: https://github.com/kubernetes/kubernetes/issues/59482
why: The strategic merge key is the port number alone, so the two entries count as one.
remedy: Apply server-side, which keys ports by number and protocol.
tags: [lists, ports]
steps:
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: web}, ports: [{name: dns-tcp, port: 53, protocol: TCP}]}
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{name: dns-tcp, port: 53, protocol: TCP}, {name: dns-udp, port: 53, protocol: UDP}]
  - assert:
      object: service/web
      present:
        - spec.ports[port=53,protocol=TCP]
        - spec.ports[port=53,protocol=UDP]
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: web}, ports: [{name: dns-udp, port: 53, protocol: UDP}]}
  - assert:
      object: service/web
      fields:
        spec.ports[port=53].protocol: UDP
