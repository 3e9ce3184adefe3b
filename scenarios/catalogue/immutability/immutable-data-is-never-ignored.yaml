description: New data for an immutable ConfigMap is refused or arrives; it is not passed over with a success.
why: A tool that swallows the refusal reports a change that never happened.
remedy: Pass the server's error on, and put a hash of the data in the name.
tags: [immutability]
level: core
may-recreate: true
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}, immutable: true}
    expect: created
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}, immutable: true}
    expect: [{error: immutable}, changed]
