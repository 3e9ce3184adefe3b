description: An unchanged disruption budget is reported as unchanged.
why: Its selector has the patch strategy `replace`, so kubectl puts it in every patch.
remedy: Judge by `kubectl diff`, or by the resourceVersion.
tags: [idempotence, budgets]
steps:
  - apply: &web
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
    expect: created
  - apply: *web
    expect: unchanged
    reports: unchanged
