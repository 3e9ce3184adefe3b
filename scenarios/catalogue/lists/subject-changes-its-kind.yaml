description: A binding's subject can change from a group to a service account.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/2318
why: >-
  A tool that merges the new item over the old one keeps the group's apiGroup, which a service account may not have.
remedy: Write the list of subjects whole.
tags: [lists, rbac]
level: core
steps:
  - apply:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: readers}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects: [{kind: Group, name: readers, apiGroup: rbac.authorization.k8s.io}]
  - apply:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: readers}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects: [{kind: ServiceAccount, name: reader, namespace: web}]
  - assert:
      object: rolebinding/readers
      fields:
        subjects: [{kind: ServiceAccount, name: reader, namespace: web}]
