apiVersion: v1
kind: ConfigMap
metadata: {name: tcp-services}
data:
  9000: "web/example:8080"
