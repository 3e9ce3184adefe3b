description: Applying the same files again reports every object as unchanged, when the CRD spells out no zero value.
why: A tool that compares the manifest with the live object sees the server's defaults as differences.
remedy: Compare only the fields that the manifest sets, or compare resourceVersions.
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
