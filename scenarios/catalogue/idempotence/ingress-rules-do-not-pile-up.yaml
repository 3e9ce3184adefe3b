description: An Ingress has its rule and its path once, however often it is applied.
source: https://github.com/ansible/ansible/issues/38312
why: Rules and paths are lists within lists with no names, so a tool that merges by name takes each for a new one.
remedy: Write a list that has no keys whole.
tags: [idempotence, lists]
level: core
steps:
  - apply: &web
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        rules:
          - host: web.example.com
            http:
              paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]
  - apply: *web
    expect: unchanged
  - assert:
      object: ingress/web
      count:
        spec.rules: 1
        spec.rules[0].http.paths: 1
