description: Applying the same files again reports every object as unchanged, when the CRD spells out no zero value.
tags: [founding, control, idempotence, crds]
steps:
  - apply: [implicit.yaml, others.yaml]
    expect: created
  - apply: [implicit.yaml, others.yaml]
    expect: unchanged
    reports:
      serviceaccount/rollouts: unchanged
      clusterrole/rollouts: unchanged
      clusterrolebinding/rollouts: unchanged
      service/rollouts-metrics: unchanged
      deployment/rollouts: unchanged
      crd/rollouts.example.com: unchanged
