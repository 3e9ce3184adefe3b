description: A Service with one port over TCP and UDP keeps both when it is applied again.
source: https://github.com/ansible-collections/kubernetes.core/issues/345
why: A merge that knows ports by number alone folds the two into one, even though the manifest is the same.
remedy: Know a port by its number and protocol.
tags: [idempotence, ports]
level: core
steps:
  - apply: &dns
      apiVersion: v1
      kind: Service
      metadata: {name: dns}
      spec:
        selector: {app: dns}
        ports: [{name: tcp, port: 53, protocol: TCP}, {name: udp, port: 53, protocol: UDP}]
  - apply: *dns
    expect: unchanged
  - assert:
      object: service/dns
      count:
        spec.ports: 2
