description: A node port that serves TCP and UDP moves for both when its number changes.
source: https://github.com/kubernetes/kubernetes/issues/131228
why: A strategic merge knows ports by number, so the change reaches only the first, and the apply reports success.
remedy: Apply server-side.
tags: [lists, ports]
steps:
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: dns}
      spec:
        type: NodePort
        ports:
          - {name: udp, port: 53, protocol: UDP, nodePort: 30054}
          - {name: tcp, port: 53, protocol: TCP, nodePort: 30054}
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: dns}
      spec:
        type: NodePort
        ports:
          - {name: udp, port: 53, protocol: UDP, nodePort: 30055}
          - {name: tcp, port: 53, protocol: TCP, nodePort: 30055}
  - assert:
      object: service/dns
      fields:
        spec.ports[name=udp].nodePort: 30055
        spec.ports[name=tcp].nodePort: 30055
