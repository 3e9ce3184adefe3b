description: A manifest that gives a Node a taint keeps the taint that a controller applied, or is refused.
source: https://github.com/fluxcd/kustomize-controller/issues/772
why: >-
  Taints are one value with one owner, so writing one taint replaces them all. A tool that forces conflicts says
  nothing.
remedy: Do not force the conflict; add taints with `kubectl taint`, which reads the list first.
tags: [co-owners, lists]
steps:
  - apply: {apiVersion: v1, kind: Node, metadata: {name: reapply-worker, labels: {pool: batch}}}
  - patch:
      object: node/reapply-worker
      manager: driver-installer
      force: true
      apply: {spec: {taints: [{key: example.com/no-driver, effect: NoSchedule}]}}
  - apply:
      apiVersion: v1
      kind: Node
      metadata: {name: reapply-worker, labels: {pool: batch}}
      spec: {taints: [{key: example.com/batch-only, effect: NoSchedule}]}
    expect: [changed, {error: taints}]
  - assert:
      object: node/reapply-worker
      present:
        - spec.taints[key=example.com/no-driver]
