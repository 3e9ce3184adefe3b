apiVersion: v1
kind: ServiceAccount
metadata: {name: rollouts}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: rollouts}
rules:
  - {apiGroups: [example.com], resources: [rollouts], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: rollouts}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rollouts}
subjects:
  - {kind: ServiceAccount, name: rollouts, namespace: default}
---
apiVersion: v1
kind: Service
metadata: {name: rollouts-metrics}
spec:
  selector: {app: rollouts}
  ports:
    - {name: metrics, port: 8090, protocol: TCP, targetPort: 8090}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: rollouts}
spec:
  selector:
    matchLabels: {app: rollouts}
  template:
    metadata:
      labels: {app: rollouts}
    spec:
      serviceAccountName: rollouts
      containers:
        - {name: controller, image: "example.com/rollouts:v1"}
