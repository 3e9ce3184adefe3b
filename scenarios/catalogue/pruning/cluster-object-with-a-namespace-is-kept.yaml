description: A ClusterRole whose manifest names a namespace, which the server ignores, is not pruned while it is wanted.
source: https://github.com/k0sproject/k0s/pull/6387
why: The tool knows the manifest with its namespace and the live object without, and prunes what it has just applied.
remedy: Drop the namespace from a cluster-scoped object before comparing, or compare uids.
tags: [pruning]
requires: [prune]
steps:
  - apply: &role
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: stray-reader, namespace: default}
      rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
  - apply: *role
  - assert:
      object: clusterrole/stray-reader
      count:
        rules: 1
