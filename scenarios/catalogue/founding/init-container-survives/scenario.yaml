description: Applying a CronJob without its init container removes it.
source: https://github.com/kubernetes/kubernetes/issues/52177
why: Kubernetes 1.7 mirrored init containers into two annotations, which beat the field on every write.
remedy: Upgrade to Kubernetes 1.8 or later; on 1.7, edit the pod.beta.kubernetes.io/init-containers annotation.
tags: [founding, removal]
quirks: [init-container-annotations]
steps:
  - apply: cron-v1.yaml
  - apply: cron-v2.yaml
  - assert:
      object: cronjob/nightly
      present:
        - spec.jobTemplate.spec.template.spec.containers[name=main]
      absent:
        - spec.jobTemplate.spec.template.spec.initContainers
