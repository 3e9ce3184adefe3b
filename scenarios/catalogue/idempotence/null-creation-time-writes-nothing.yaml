description: >-
  A manifest with `creationTimestamp: null`, as `kubectl create --dry-run` writes it, is not written again.
source: https://github.com/fluxcd/pkg/pull/162
why: The null differs from the live time on every run, so the tool sees a change that no write can make.
remedy: Remove what the server generates before comparing.
tags: [idempotence]
steps:
  - apply: &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, creationTimestamp: null}, data: {mode: fast}}
  - apply: *settings
    expect: unchanged
    reports: unchanged
