description: A manifest that repeats a key is refused, so that the first value is not lost in silence.
source: https://github.com/kubernetes/kubernetes/issues/99286
why: The client turns YAML into JSON before the server sees it, and keeps the last value.
remedy: Parse strictly, or lint manifests for repeated keys.
tags: [contract]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - apply: repeated.yaml
    expect: error
  - assert:
      object: configmap/settings
      fields:
        data: {mode: fast}
