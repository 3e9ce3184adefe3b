description: An overlay that gives a variable a literal value leaves no valueFrom beside it.
source: https://github.com/kubernetes-sigs/kustomize/issues/2606
why: The merge keeps both, and the server refuses a variable that has both.
remedy: "Add `valueFrom: null` to the patch."
tags: [overlays, unions]
steps:
  - render: "."
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].env: [{name: WHERE, value: here}]
