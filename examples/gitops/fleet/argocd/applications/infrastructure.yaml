apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: infrastructure
  namespace: argocd
spec:
  project: default
  destination: {server: https://kubernetes.default.svc}
  source:
    repoURL: https://git.example.com/team/fleet.git
    path: infrastructure
  syncPolicy:
    automated: {prune: true}
