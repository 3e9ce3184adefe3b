description: Applying a manifest without args removes them from an object that was applied from the start.
why: A two-way merge cannot tell a dropped field from one that it never set.
remedy: Remember what was applied last, or apply server-side.
tags: [founding, control, removal]
level: core
steps:
  - apply: v1.yaml
    expect: created
  - apply: v2.yaml
  - assert:
      object: deployment/syncer
      fields:
        spec.template.spec.containers[name=sync].env[name=SYNC_WAIT].value: "60"
      absent:
        - spec.template.spec.containers[name=sync].args
