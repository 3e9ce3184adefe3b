description: A dropped object is deleted even if it was the release's last one in its namespace.
source: https://github.com/kubernetes/kubernetes/issues/106284
why: "`kubectl apply --prune` looks only in the namespaces that the manifests still name."
remedy: Keep an inventory that records namespaces.
tags: [pruning]
requires: [prune]
steps:
  - create: {apiVersion: v1, kind: Namespace, metadata: {name: reapply-elsewhere}}
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: dropped, namespace: reapply-elsewhere}}
    expect: created
  - apply: *kept
  - assert:
      - object: configmap/kept
        gone: false
      - object: configmap/dropped
        namespace: reapply-elsewhere
        gone: true
