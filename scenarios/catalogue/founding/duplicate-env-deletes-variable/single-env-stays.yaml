description: An env entry that was never duplicated stays through repeated applies.
why: A tool that rebuilds lists on every apply can drop or repeat their items.
remedy: Merge env by name.
tags: [founding, control, lists]
level: core
steps:
  - apply: once.yaml
    expect: created
  - apply: once.yaml
  - assert:
      object: statefulset/sleeper
      fields:
        spec.template.spec.containers[name=main].env:
          - {name: key-1, value: "1"}
