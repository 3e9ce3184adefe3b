description: >-
  A network policy that names no policyTypes restricts egress once it gains egress rules, as a fresh one would.
source: https://github.com/hashicorp/vault-helm/issues/662
why: >-
  The server worked out policyTypes when the policy was created, and keeps them. The new rules are stored and ignored.
remedy: Always write policyTypes.
tags: [defaults]
steps:
  - apply:
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: web}
      spec: {podSelector: {}, ingress: [{ports: [{port: 8200}]}]}
  - apply:
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: web}
      spec: {podSelector: {}, ingress: [{ports: [{port: 8200}]}], egress: [{ports: [{port: 8201}]}]}
  - assert:
      object: networkpolicy/web
      fields:
        spec.policyTypes: [Ingress, Egress]
