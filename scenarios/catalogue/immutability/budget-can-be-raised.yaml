description: A disruption budget's minAvailable can be changed.
source: https://github.com/kubernetes/kubernetes/issues/45398
why: Old servers forbade every update to a budget's spec, and tools had to recreate it.
remedy: Use a current server.
tags: [immutability, budgets]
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
      spec: {minAvailable: 3, selector: {matchLabels: {app: web}}}
  - assert:
      object: poddisruptionbudget/web
      fields:
        spec.minAvailable: 3
