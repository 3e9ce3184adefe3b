description: After an upgrade that made one new object and was refused another, the corrected manifests apply.
source: https://github.com/helm/helm/pull/4871
why: >-
  The new object is in the cluster but not in the last good release, so a tool that trusts its history takes it for a
  stranger.
remedy: Mark objects as the release's own when creating them.
tags: [contract]
level: core
steps:
  - apply: &web
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: web}, ports: [{port: 80}]}
  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
      - apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec: {selector: {app: web}, ports: [{port: 70000}]}
    expect: {error: "70000"}
  - apply: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}, *web]
  - assert:
      object: configmap/settings
      fields:
        data.mode: slow
