description: Roles with `_` and `:` in their names, as RBAC allows, are applied and later pruned.
source: https://github.com/kubernetes-sigs/cli-utils/pull/678
why: The inventory joins an object's namespace, name and kind with `_`, and cannot take such an entry apart again.
remedy: Store the parts of an object's identity separately.
tags: [pruning]
requires: [prune]
steps:
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: roles_ops}}
      - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: "web:reader"}}
    expect: created
  - apply: *kept
  - assert:
      - object: role/roles_ops
        gone: true
      - object: role/web:reader
        gone: true
