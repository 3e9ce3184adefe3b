apiVersion: example.com/v1
kind: Widget
metadata: {name: demo}
spec: {size: 1, values: {replicaCount: null, autoscaling: true}}
