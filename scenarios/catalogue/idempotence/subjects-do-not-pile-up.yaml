description: A binding whose subject leaves out apiGroup has that subject once, however often it is applied.
source: https://github.com/rancher/rke2/pull/6273
why: The server fills in the group, so a tool that adds missing subjects never finds its own, and adds it again.
remedy: Write the list of subjects whole.
tags: [idempotence, lists, rbac]
level: core
steps:
  - apply: &readers
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: readers}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects: [{kind: User, name: ada}]
  - apply: *readers
  - assert:
      object: rolebinding/readers
      fields:
        subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: ada}]
