description: An overlay that gives a volume another source leaves it with that source alone.
source: https://github.com/kubernetes-sigs/kustomize/issues/2037
why: kustomize ignores the retainKeys strategy of volumes, so both sources remain.
remedy: Set the old source to null in the patch.
tags: [overlays, unions, volumes]
steps:
  - render: "."
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
