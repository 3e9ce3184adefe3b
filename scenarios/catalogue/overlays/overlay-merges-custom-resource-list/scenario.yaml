description: An overlay that changes one item of a custom resource's keyed list keeps the other items.
source: https://github.com/kubernetes-sigs/kustomize/issues/4600
why: kustomize does not read the CRD, so it replaces the list whole.
remedy: Give kustomize a schema with `openapi:`, or use a JSON patch.
tags: [overlays, crds, lists]
steps:
  - render: "."
  - assert:
      object: widget/demo
      fields:
        spec.parts[name=wheel].size: 2
        spec.parts[name=axle].size: 1
