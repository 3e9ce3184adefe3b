description: Dropping a Job's init container is refused, since its template is immutable; it is not ignored.
source: https://github.com/kubernetes/kubernetes/issues/52177
why: Kubernetes 1.7 mirrored init containers into two annotations, which beat the field on every write.
remedy: Upgrade to Kubernetes 1.8 or later; on 1.7, edit the pod.beta.kubernetes.io/init-containers annotation.
tags: [founding, immutability]
quirks: [init-container-annotations]
steps:
  - apply: job-v1.yaml
    expect: created
  - apply: job-v2.yaml
    expect: {error: field is immutable}
