description: After an apply that was refused for an invalid name, the corrected manifest applies and pruning works.
source: https://github.com/kubernetes-sigs/cli-utils/pull/33
why: The invalid name is in the inventory, and the next apply fails when it tries to prune an object that never was.
remedy: Record only what was written, and pass over what is not found.
tags: [pruning]
requires: [prune]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: dropped}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: Settings}}
    expect: {error: Settings}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
  - assert:
      - object: configmap/settings
        gone: false
      - object: configmap/dropped
        gone: true
