description: An object that leaves the release is deleted, even if it was the last of its kind.
why: A tool that looks for leftovers only among the kinds in the new manifests misses it.
remedy: Keep an inventory of what the release holds.
tags: [pruning]
requires: [prune]
steps:
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec: {selector: {app: web}, ports: [{port: 80}]}
  - apply: *kept
  - assert:
      - object: configmap/kept
        gone: false
      - object: service/web
        gone: true
