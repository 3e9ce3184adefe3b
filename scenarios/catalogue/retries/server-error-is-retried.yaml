description: An update gets past one 500, such as a change of etcd's leader causes.
source: https://github.com/helm/helm/issues/7637
why: The tool repeats a request only if the answer has a Retry-After header, or a message that it knows.
remedy: Repeat a write that is safe to repeat, a few times, with a growing pause.
tags: [retries]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - fault: {answer: 500, object: configmap/settings}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
