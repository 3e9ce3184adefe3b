description: After a manifest without args is applied, the Pods of a Deployment that was applied from the start run without them.
why: A tool that keeps no record of what it applied cannot tell that the args were its own.
remedy: Merge three ways, or apply server-side.
tags: [founding, control, removal]
controllers: true
steps:
  - apply: v1.yaml
  - apply: v2.yaml
  - assert:
      objects: pods
      selector: name=syncer
      total: 1
      fields:
        spec.containers[name=sync].env[name=SYNC_WAIT].value: "60"
      absent:
        - spec.containers[name=sync].args
