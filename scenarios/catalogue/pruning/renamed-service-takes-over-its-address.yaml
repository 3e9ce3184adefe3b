description: A Service with a fixed address can be replaced by one of another name with that address.
source: https://github.com/kubernetes/kubernetes/issues/69879
why: The new Service is refused while the old one holds the address, and the old one is pruned only after a success.
remedy: Prune the Service that is in the way, and then create the new one.
tags: [pruning, ordering]
requires: [prune]
steps:
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: kube-dns}
      spec: &spec {clusterIP: 10.96.0.10, selector: {app: dns}, ports: [{port: 53, protocol: UDP}]}
  - apply: {apiVersion: v1, kind: Service, metadata: {name: coredns}, spec: *spec}
  - assert:
      - object: service/coredns
        fields:
          spec.clusterIP: 10.96.0.10
      - object: service/kube-dns
        gone: true
