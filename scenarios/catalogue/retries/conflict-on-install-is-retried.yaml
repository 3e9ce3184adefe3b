description: An install gets past one 409, such as a busy ResourceQuota causes.
source: https://github.com/helm/helm/issues/9710
why: The tool takes every 409 on a new object for a final answer, though this one says to try again.
remedy: Try again after a 409 whose reason is Conflict and that names no field manager.
tags: [retries]
steps:
  - fault: {answer: 409, object: configmap/settings}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
