description: A ClusterRole whose manifest names a namespace is installed and changed like any other.
source: https://github.com/kubernetes-sigs/kubebuilder-declarative-pattern/pull/213
why: A tool that builds the URL from the manifest asks for a path that does not exist. Others refuse the manifest.
remedy: Take a kind's scope from discovery, and ignore the namespace of a cluster-scoped object.
tags: [contract, rbac]
steps:
  - apply:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: reapply-watcher, namespace: web}
      rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
  - apply:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: reapply-watcher, namespace: web}
      rules: [{apiGroups: [""], resources: [pods], verbs: [get, watch]}]
  - assert:
      object: clusterrole/reapply-watcher
      fields:
        rules[0].verbs: [get, watch]
