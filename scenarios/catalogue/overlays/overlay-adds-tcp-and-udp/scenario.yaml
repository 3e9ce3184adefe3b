description: An overlay that adds one port number for TCP and for UDP gives both entries.
source: https://github.com/kubernetes-sigs/kustomize/issues/4752
why: kustomize does not know that protocol defaults to TCP, and drops the entry that leaves it out.
remedy: Spell out the protocol of both.
tags: [overlays, ports]
steps:
  - render: "."
  - assert:
      object: service/web
      count:
        spec.ports[port=53]: 2
        spec.ports: 3
