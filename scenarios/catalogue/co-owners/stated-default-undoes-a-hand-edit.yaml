description: "Writing `suspend: false` into the manifest resumes a CronJob that someone suspended by hand."
source: https://github.com/nextcloud/helm/pull/881
why: >-
  The field is the editor's, so server-side apply conflicts. A tool that drops default values before it compares sends
  nothing.
remedy: Send the field, and force the conflict against people's edits.
tags: [co-owners, drift]
steps:
  - apply:
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: tidy}
      spec:
        schedule: "*/5 * * * *"
        jobTemplate: &job
          spec: {template: {spec: {restartPolicy: Never, containers: [{name: tidy, image: example.com/tidy:1}]}}}
  - patch:
      object: cronjob/tidy
      merge: {spec: {suspend: true}}
  - apply:
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: tidy}
      spec: {schedule: "*/5 * * * *", suspend: false, jobTemplate: *job}
  - assert:
      object: cronjob/tidy
      fields:
        spec.suspend: false
