description: An object whose name is longer than a label's value may be is created and updated.
source: https://github.com/karmada-io/karmada/issues/463
why: The tool copies the name into a label of its own, where 63 characters are the limit.
remedy: Keep names in annotations, or hash them.
tags: [contract]
level: core
steps:
  - apply:
      apiVersion: v1
      kind: ConfigMap
      metadata: &name {name: settings-of-the-nightly-report-for-the-northern-warehouses-and-their-suppliers}
      data: {mode: fast}
    expect: created
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: *name, data: {mode: slow}}
    expect: changed
