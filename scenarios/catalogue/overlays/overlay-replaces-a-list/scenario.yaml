description: "A `$patch: replace` item makes the patch's list replace the base's."
source: https://github.com/kubernetes-sigs/kustomize/issues/2980
why: kustomize 3.8.1 and 3.8.2 ignored the directive and merged the lists.
remedy: Use a current kustomize, or a JSON patch.
tags: [overlays, lists]
steps:
  - render: "."
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers: [{name: other, image: example.com/other:1}]
