description: When a Secret is refused for one bad value, the error does not show its other values.
source: https://github.com/fluxcd/kustomize-controller/pull/407
why: The error quotes the whole manifest or patch, and ends up in logs and alerts.
remedy: Mask a Secret's values in every message.
tags: [contract]
steps:
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: database}, stringData: {password: old}}
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: database}, stringData: {password: "n~e~w", port: 5432}}
    # Any message without the password's tildes.
    expect: {error: '\A[^~]*\z'}
