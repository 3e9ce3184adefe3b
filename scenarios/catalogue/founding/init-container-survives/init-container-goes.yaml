description: Applying a CronJob without its init container removes it, on a server without the fault of 1.7.
why: A merge that only adds keeps a list that left the manifest.
remedy: Remember what was applied last, and remove what has left it.
tags: [founding, control, removal]
level: core
steps:
  - apply: cron-v1.yaml
  - apply: cron-v2.yaml
  - assert:
      object: cronjob/nightly
      present:
        - spec.jobTemplate.spec.template.spec.containers[name=main]
      absent:
        - spec.jobTemplate.spec.template.spec.initContainers
