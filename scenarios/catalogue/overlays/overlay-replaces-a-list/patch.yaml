apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec: {containers: [{$patch: replace}, {name: other, image: example.com/other:1}]}
