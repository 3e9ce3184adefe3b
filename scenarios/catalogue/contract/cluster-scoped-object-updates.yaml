description: A ClusterRole is created, and loses the verb that its manifest loses.
why: A tool that puts a namespace in every path cannot reach it; one that merges rules keeps the old permission.
remedy: Take the scope from discovery, and replace lists that have no key.
tags: [contract]
level: core
steps:
  - apply:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: reapply-reader}
      rules: [{apiGroups: [""], resources: [pods], verbs: [get, delete]}]
  - apply:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: reapply-reader}
      rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
  - assert:
      object: clusterrole/reapply-reader
      fields:
        rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
