description: A Service with one port over TCP and UDP can drop the UDP one.
why: A strategic merge patch deletes by port number, so both go, and the server refuses a Service with no ports.
remedy: Apply server-side, or replace the Service.
tags: [lists, found-by-hunt]
steps:
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: dns}
      spec: {ports: [{name: udp, port: 53, protocol: UDP}, {name: tcp, port: 53}]}
  - apply: {apiVersion: v1, kind: Service, metadata: {name: dns}, spec: {ports: [{name: tcp, port: 53}]}}
  - assert:
      object: service/dns
      count:
        spec.ports: 1
      fields:
        spec.ports[name=tcp].protocol: TCP
