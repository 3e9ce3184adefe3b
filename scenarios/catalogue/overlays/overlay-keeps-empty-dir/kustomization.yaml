resources: [base.yaml]
patches:
  - path: patch.yaml
