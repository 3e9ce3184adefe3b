apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      volumes: [{name: keys, $patch: replace, secret: {secretName: keys}}]
