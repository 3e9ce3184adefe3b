description: Unchanged Endpoints with several addresses and ports are reported as unchanged.
source: https://github.com/argoproj/argo-cd/issues/6300
why: >-
  The stored subsets may be in another order than the manifest's, and have a protocol filled in, so the lists never
  compare equal.
remedy: Compare with the result of a dry run.
tags: [idempotence, order]
steps:
  - apply: &storage
      apiVersion: v1
      kind: Endpoints
      metadata: {name: storage}
      subsets:
        - addresses: [{ip: 192.0.2.20}, {ip: 192.0.2.10}]
          ports: [{name: web, port: 8080}, {name: admin, port: 9090}, {name: data, port: 2049}]
    expect: created
  - apply: *storage
    expect: unchanged
    reports: unchanged
