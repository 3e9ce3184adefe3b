description: An env entry that was never duplicated stays through repeated applies.
tags: [founding, control, lists]
steps:
  - apply: once.yaml
    expect: created
  - apply: once.yaml
  - assert:
      object: statefulset/sleeper
      fields:
        spec.template.spec.containers[name=main].env:
          - {name: key-1, value: "1"}
