description: An update gets past a server that answers 429 and says when to come back.
source: https://github.com/kubernetes/kubernetes/issues/3667
why: The tool's client does not read the Retry-After header.
remedy: Wait as long as Retry-After says, and send the request again.
tags: [retries]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - fault: {answer: 429, object: configmap/settings}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
