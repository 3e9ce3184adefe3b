apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec: {topologySpreadConstraints: [{topologyKey: zone, maxSkew: 2}]}
