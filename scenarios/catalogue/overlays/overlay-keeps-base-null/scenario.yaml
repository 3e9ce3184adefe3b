description: A patch about something else leaves a null in the base, where it has a meaning.
source: https://github.com/kubernetes-sigs/kustomize/issues/4628
why: "A merge that reads every null as \"remove\" also removes the base's own."
remedy: Use a current kustomize, or a JSON patch.
tags: [overlays, crds]
steps:
  - render: "."
  - assert:
      object: widget/demo
      fields:
        spec: {size: 2, values: {replicaCount: null, autoscaling: true}}
