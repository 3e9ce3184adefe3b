---
apiVersion: v1
kind: ConfigMap
metadata: {name: first}
data: {place: one}
---
# A template that was turned off.
---
apiVersion: v1
kind: ConfigMap
metadata: {name: second}
data: {place: two}
---
