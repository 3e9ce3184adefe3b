description: A patch that names a spread constraint by its topologyKey changes that constraint.
source: https://github.com/kyverno/kyverno/issues/10655
why: kustomize's merge matches on whenUnsatisfiable too, though the patch merge key is topologyKey alone.
remedy: Repeat whenUnsatisfiable in the patch.
tags: [overlays, topology-spread]
steps:
  - render: "."
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.topologySpreadConstraints:
          - topologyKey: zone
            whenUnsatisfiable: DoNotSchedule
            maxSkew: 2
            labelSelector: {matchLabels: {app: web}}
