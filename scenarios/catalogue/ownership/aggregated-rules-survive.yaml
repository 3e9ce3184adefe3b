description: "Applying an aggregated ClusterRole with `rules: []` again keeps the rules that the controller filled in."
source: https://github.com/kubernetes/kubernetes/issues/73050
why: The empty list is sent as a value. It wipes the rules, or under server-side apply conflicts with the controller.
remedy: Leave `rules` out.
tags: [ownership]
steps:
  - apply: &reapply-combined
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: reapply-combined}
      aggregationRule:
        clusterRoleSelectors: [{matchLabels: {example.com/combine: always}}]
      rules: []
    expect: created
  - patch:
      object: clusterrole/reapply-combined
      manager: clusterrole-aggregation-controller
      force: true
      apply:
        rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
  - apply: *reapply-combined
  - assert:
      object: clusterrole/reapply-combined
      fields:
        rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
