apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: database
  namespace: flux-system
spec:
  interval: 10m
  dependsOn:
    - name: infrastructure
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./apps/database
  targetNamespace: shop
  prune: true
  postBuild:
    substituteFrom:
      - {kind: ConfigMap, name: settings}
