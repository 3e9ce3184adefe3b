apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: site-manager
rules:
  - {apiGroups: [web.example.com], resources: [sites], verbs: [get, list, watch, update]}
  - {apiGroups: [web.example.com], resources: [sites/status], verbs: [patch]}
  - {apiGroups: [web.example.com], resources: [sites/finalizers], verbs: [update]}
  - {apiGroups: [apps], resources: [deployments], verbs: [get, list, watch, create, patch]}
  - {apiGroups: [""], resources: [configmaps, services], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  - {apiGroups: ["", events.k8s.io], resources: [events], verbs: [create, patch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
