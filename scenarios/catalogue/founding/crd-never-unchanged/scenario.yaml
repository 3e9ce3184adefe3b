description: Applying the same files again reports every object as unchanged, the CRD too.
source: https://github.com/argoproj/argo-rollouts/issues/1272
why: "The server drops `preserveUnknownFields: false`, so the manifest always differs from the live CRD and kubectl patches it each time."
remedy: "Leave `preserveUnknownFields: false` out, once no CRD that was created as v1beta1 remains."
tags: [founding, idempotence, crds]
steps:
  - apply: [explicit.yaml, others.yaml]
    expect: created
  - apply: [explicit.yaml, others.yaml]
    expect: unchanged
    reports:
      serviceaccount/rollouts: unchanged
      clusterrole/rollouts: unchanged
      clusterrolebinding/rollouts: unchanged
      service/rollouts-metrics: unchanged
      deployment/rollouts: unchanged
      crd/rollouts.example.com: unchanged
