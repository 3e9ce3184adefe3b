description: A binding that loses some subjects and reorders the rest grants its role to exactly those written.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/713
why: A patch by position shifts the items as it removes them, so the wrong people keep the role.
remedy: Write the list of subjects whole.
tags: [lists, rbac]
level: core
steps:
  - apply:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: readers}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects: [{kind: User, name: ada}, {kind: User, name: bo}, {kind: User, name: cy}, {kind: User, name: di}]
  - apply:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: readers}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects: [{kind: User, name: di}, {kind: User, name: bo}]
  - assert:
      object: rolebinding/readers
      count:
        subjects: 2
      fields:
        subjects[0].name: di
        subjects[1].name: bo
