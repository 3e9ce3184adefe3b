description: Applying the same manifests again moves no resourceVersion.
why: A tool that stamps objects with the time, or recreates them, wakes every watcher on each run.
remedy: Keep what varies between runs off the objects.
tags: [contract, idempotence]
level: core
steps:
  - apply:
      - &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
      - &web
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec: {selector: {app: web}, ports: [{port: 80}]}
      - &web-deployment
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: web, image: example.com/web:1}]}
    expect: created
  - apply: [*settings, *web, *web-deployment]
    expect: unchanged
