description: While the server answers every write with 500, an apply gives up and fails. Once it recovers, the same apply works.
why: A tool that retries without end hangs, and one that records the release before it writes skips the second attempt.
remedy: Bound the retries, report the last error, and compare with the live object.
tags: [retries]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - fault: {answer: 500, object: configmap/settings, times: 1000000}
  - apply: &slow {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
    expect: error
  - apply: *slow
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
