description: A headless Service whose manifest now names an address has that address.
source: https://github.com/kubernetes/kubernetes/issues/66390
why: The address is immutable. The tool recreates after a conflict, but this refusal is Invalid.
remedy: Delete the Service and create it again.
tags: [immutability]
requires: [recreate]
steps:
  - apply: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: None, ports: [{port: 80}]}}
  - apply: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: 10.96.0.123, ports: [{port: 80}]}}
  - assert:
      object: service/web
      fields:
        spec.clusterIP: 10.96.0.123
