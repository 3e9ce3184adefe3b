description: "`$patch: replace` inside one volume replaces that volume, and keeps the others."
source: https://github.com/kubernetes-sigs/kustomize/issues/5255
why: kustomize puts the base's item back over the replacement, so the patch does nothing.
remedy: Set the old source to null beside the new one.
tags: [overlays, lists, volumes]
steps:
  - render: "."
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.volumes[name=keys]: {name: keys, secret: {secretName: keys}}
      present:
        - spec.template.spec.volumes[name=cache]
