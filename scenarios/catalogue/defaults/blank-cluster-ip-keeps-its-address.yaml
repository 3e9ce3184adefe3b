description: 'A Service written with `clusterIP: ""` applies again, and keeps its address.'
source: https://github.com/kubernetes/kubernetes/issues/68369
why: >-
  The tool sends the empty string over the allocated address, and old servers refuse that as a change to an immutable
  field. Newer ones put the address back.
remedy: Leave clusterIP out.
tags: [defaults]
steps:
  - apply: &web
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {clusterIP: "", selector: {app: web}, ports: [{port: 80}]}
    expect: created
  - apply: *web
    expect: unchanged
