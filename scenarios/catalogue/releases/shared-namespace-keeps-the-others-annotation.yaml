description: A release that also declares a Namespace does not strip what the first release set on it.
source: https://github.com/fluxcd/kustomize-controller/issues/1724
why: Under one field manager, the second manifest reads as an edit of the first, and what it leaves out is removed.
remedy: Give each release its own field manager, or refuse the second release.
tags: [releases, ownership]
requires: [prune]
steps:
  - apply: {apiVersion: v1, kind: Namespace, metadata: {name: shared, annotations: {example.com/backup: daily}}}
  - apply: {apiVersion: v1, kind: Namespace, metadata: {name: shared}}
    release: other
    expect: [succeeded, error]
  - assert:
      object: namespace/shared
      fields:
        metadata.annotations["example.com/backup"]: daily
