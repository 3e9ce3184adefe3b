description: A RoleBinding whose manifest names other subjects grants its role to those alone.
source: https://github.com/fluxcd/pkg/pull/158
why: The tool looks for a change under `spec`, which RBAC's kinds do not have, and so skips the write.
remedy: Compare the whole object, but for what the server generates.
tags: [contract, drift]
level: core
steps:
  - apply:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: readers}
      roleRef: &role {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: contractors}]
  - apply:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: readers}
      roleRef: *role
      subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: staff}]
  - assert:
      object: rolebinding/readers
      fields:
        subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: staff}]
