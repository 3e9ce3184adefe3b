apiVersion: v1
kind: ConfigMap
metadata: {name: proxy}
data:
  config: |
    daemon
    maxconn 256
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {mode: fast}
