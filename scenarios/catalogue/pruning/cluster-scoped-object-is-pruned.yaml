description: A ClusterRole that leaves the release is deleted.
why: A tool that looks for leftovers in the release's namespace leaves the permission in place.
remedy: Keep an inventory that covers cluster-scoped kinds.
tags: [pruning]
requires: [prune]
steps:
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: reapply-reader}
        rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
    expect: created
  - apply: *kept
  - assert:
      object: clusterrole/reapply-reader
      gone: true
