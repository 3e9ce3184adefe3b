description: An object that only a failed upgrade made is deleted once it leaves the manifests.
source: https://github.com/helm/helm/issues/11748
why: Helm prunes what the last successful release held, which never had the object.
remedy: Record objects before creating them; with Helm, pass `--cleanup-on-fail`.
tags: [pruning]
requires: [prune]
steps:
  - apply: &web
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: web}, ports: [{port: 80}]}
  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: dropped}}
      - apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec: {selector: {app: web}, ports: [{port: 70000}]}
    expect: {error: "70000"}
  - apply: [{apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}, *web]
  - assert:
      - object: configmap/kept
        gone: false
      - object: configmap/dropped
        gone: true
