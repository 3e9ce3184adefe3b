description: Someone's object that a release tried to write, and could not, is not deleted when the release drops it.
source: https://github.com/kptdev/kpt/issues/1192
why: The tool lists an object in its inventory before the write, and leaves it there after the refusal.
remedy: Record an object only once it has been written.
tags: [releases, pruning]
requires: [prune]
steps:
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, immutable: true, data: {mode: fast}}
  - apply: &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
  - apply: [*kept, {apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, data: {mode: slow}}]
    expect: error
  - apply: *kept
  - assert:
      object: configmap/theirs
      fields:
        data.mode: fast
