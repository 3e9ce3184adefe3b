description: A binding whose manifest names another role grants that role.
source: https://github.com/kubernetes/kubernetes/issues/66353
why: roleRef is immutable, so only deleting and creating the binding can change it.
remedy: Rename the binding with its role, or use `kubectl auth reconcile`.
tags: [immutability]
requires: [recreate]
steps:
  - apply:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: web}
      subjects: [{kind: ServiceAccount, name: web}]
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
  - apply:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: web}
      subjects: [{kind: ServiceAccount, name: web}]
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
  - assert:
      object: rolebinding/web
      fields:
        roleRef.name: view
