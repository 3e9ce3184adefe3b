description: A disruption budget can change from minAvailable to maxUnavailable.
why: A merge that keeps minAvailable is refused, since a budget may have only one of the two.
remedy: Remove what left the manifest in the same request.
tags: [unions, budgets]
level: core
steps:
  - apply:
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec: {minAvailable: 2, selector: {matchLabels: {app: web}}}
  - apply:
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec: {maxUnavailable: 25%, selector: {matchLabels: {app: web}}}
  - assert:
      object: poddisruptionbudget/web
      fields:
        spec.maxUnavailable: 25%
      absent:
        - spec.minAvailable
