description: Two different manifests for one object give an error or a warning.
source: https://github.com/vmware-archive/kubecfg/issues/258
why: The last one wins in silence, and every later diff shows the one that lost.
remedy: Look for repeated identities before applying.
tags: [contract, duplicates]
steps:
  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
    expect: [error, {warning: "(?i)twice|duplicate|more than once|multiple|repeated"}]
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - assert:
      object: configmap/settings
      fields:
        data.mode: fast
