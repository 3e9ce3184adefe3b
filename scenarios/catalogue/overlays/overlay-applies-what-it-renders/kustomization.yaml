resources: [base.yaml]
patches:
  - path: patch.yaml
images:
  - {name: example.com/web, newTag: "2"}
