description: >-
  When the read of an object fails, the tool tries again or reports that failure. It does not try to create the object.
source: https://github.com/kubestellar/console/issues/4387
why: The tool takes every failed read for NotFound, and then reports that the object already exists, or nothing.
remedy: Create only after a 404.
tags: [retries]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - fault: {answer: 500, object: configmap/settings, verbs: [get]}
  - apply: &slow {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
    expect: [changed, {error: "(?i)internal ?(server )?error"}]
  - apply: *slow
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
