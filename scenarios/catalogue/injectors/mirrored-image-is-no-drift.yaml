description: An image that a policy always points at a mirror is not taken for drift.
source: https://github.com/cloudnative-pg/cloudnative-pg/issues/10418
why: The live value never equals the manifest's, so a tool that compares the two has a change to make on every run.
remedy: Compare the live object with the result of a dry run.
tags: [injectors, idempotence]
mutations:
  - kind: Pod
    json:
      - {op: test, path: /spec/containers/0/image, value: example.com/database:1}
      - {op: replace, path: /spec/containers/0/image, value: mirror.example.org/database:1}
steps:
  - apply: &database
      apiVersion: v1
      kind: Pod
      metadata: {name: database}
      spec: {containers: [{name: database, image: example.com/database:1}]}
  - assert:
      object: pod/database
      fields:
        spec.containers[name=database].image: mirror.example.org/database:1
  - apply: *database
    expect: unchanged
    reports: unchanged
