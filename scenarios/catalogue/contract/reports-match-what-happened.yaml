description: The tool says created, unchanged and changed when each is so.
why: A tool that prints the same word every time cannot tell a pipeline whether anything happened.
remedy: Compare the resourceVersion before and after the write.
tags: [contract]
steps:
  - apply: &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
    expect: created
    reports: created
  - apply: *settings
    expect: unchanged
    reports: unchanged
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
    expect: changed
    reports: changed
