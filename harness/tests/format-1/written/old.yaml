apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {kept: a, dropped: b}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: example.com/web:1
          env: [{name: KEPT, value: a}, {name: DROPPED, value: b}]
