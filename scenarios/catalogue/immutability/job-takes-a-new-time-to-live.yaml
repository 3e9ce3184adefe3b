description: A Job's ttlSecondsAfterFinished can be changed, and the Job is not run again for it.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/1330
why: Most of a Job's spec is immutable, so a tool may leave this field out of its update, or replace the Job.
remedy: Patch the fields that changed.
tags: [immutability]
level: core
steps:
  - apply:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        ttlSecondsAfterFinished: 600
        template: &pod {spec: {restartPolicy: Never, containers: [{name: migrate, image: example.com/migrate:1}]}}
  - apply:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec: {ttlSecondsAfterFinished: 3600, template: *pod}
  - assert:
      object: job/migrate
      fields:
        spec.ttlSecondsAfterFinished: 3600
