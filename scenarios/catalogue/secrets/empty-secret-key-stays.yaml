description: A key of a Secret whose value is empty is still there after an upgrade.
source: https://github.com/helm/helm/issues/1210
why: >-
  Empty bytes can turn into null on their way into a patch, and null removes the key. Pods that refer to it no longer
  start.
remedy: Build the patch from the manifest's JSON, and not from decoded bytes.
tags: [secrets]
level: core
steps:
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: login}, data: {user: YWRh, password: ""}}
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: login}, data: {user: Ym8=, password: ""}}
  - assert:
      object: secret/login
      fields:
        data: {user: Ym8=, password: ""}
