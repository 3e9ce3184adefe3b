description: A Service with a fixed node port can be applied a second time.
source: https://github.com/redpanda-data/redpanda/issues/3263
why: >-
  The tool creates first and updates after AlreadyExists, but the server finds the port taken before it finds the name
  taken.
remedy: Read before creating, or apply server-side.
tags: [idempotence, ports]
level: core
steps:
  - apply: &web
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: NodePort, selector: {app: web}, ports: [{port: 80, nodePort: 30007}]}
  - apply: *web
    expect: unchanged
