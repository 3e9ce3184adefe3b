description: The items of a RoleList, as some charts write them, are applied as objects of their own.
source: https://github.com/fluxcd/flux/issues/1860
why: The tool knows only the kind `List`, and looks for a resource that serves RoleList.
remedy: Take any document with `items` apart.
tags: [contract]
steps:
  - apply:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleList
      items:
        - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}}
        - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: writer}}
  - assert:
      - object: role/reader
        gone: false
      - object: role/writer
        gone: false
