description: >-
  Going back to the first manifests works, and prunes, though someone has made the dropped object again by hand.
source: https://github.com/helm/helm/issues/12436
why: >-
  The object is in the cluster but not in the current release. Helm's rollback fails on it, and a second one forgets
  to prune.
remedy: Take the live object as the starting point, and prune by everything that the release has made.
tags: [rollback, pruning]
requires: [prune]
steps:
  - apply: &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
    expect: created
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: settings}, data: {mode: ZmFzdA==}}
  - create: *settings
  - apply: *settings
  - assert:
      - object: configmap/settings
        fields:
          data.mode: fast
      - object: secret/settings
        gone: true
