description: When one object is refused, the apply fails, and the objects that have nothing to do with it still arrive.
source: https://github.com/kubernetes/kubernetes/pull/89539
why: The tool stops at the first error, so what arrives depends on the order of the files.
remedy: Go on past a refusal, and report every error at the end.
tags: [ordering]
steps:
  - apply:
      - {apiVersion: v1, kind: Service, metadata: {name: api}, spec: {ports: [{port: 70000}]}}
      - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
    expect: {error: "70000"}
  - assert:
      object: service/web
      gone: false
