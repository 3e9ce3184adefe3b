apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  sources:
    - repoURL: https://git.example.com/team/fleet.git
      path: charts/shop
      helm:
        valueFiles: [$values/argocd/shop-values.yaml]
    - repoURL: https://git.example.com/team/fleet.git
      ref: values
  syncPolicy:
    automated: {prune: true}
