description: "A network policy with the allow-all rule `egress: [{}]` keeps it on the next apply."
source: https://github.com/ansible-collections/kubernetes.core/issues/113
why: A merge that discards empty values drops the rule, which turns allow-all into deny-all.
remedy: Keep empty objects in lists.
tags: [idempotence]
level: core
steps:
  - apply: &web
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: web}
      spec: {podSelector: {}, policyTypes: [Egress], egress: [{}]}
    expect: created
  - apply: *web
    expect: unchanged
  - assert:
      object: networkpolicy/web
      fields:
        spec.egress: [{}]
