description: Editing one object of a release leaves the others untouched.
why: A tool that labels every object with a revision or a checksum of the release rewrites them all.
remedy: Keep the revision in an inventory, not on each object.
tags: [contract]
level: core
steps:
  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
      - &web
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec: {selector: {app: web}, ports: [{port: 80}]}
  - apply: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}, *web]
    expect: {configmap/settings: changed, service/web: unchanged}
