description: A Job can gain a label, and is not run again for it.
why: >-
  The server generated the Job's selector and template labels. A replacement lacks them and is refused; a new Job runs
  again.
remedy: Patch only what changed.
tags: [immutability]
level: core
steps:
  - apply:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: migrate, image: example.com/web:1}]}
  - patch:
      object: job/migrate
      manager: kube-controller-manager
      subresource: status
      merge: {status: {succeeded: 1}}
  - apply:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate, labels: {team: web}}
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: migrate, image: example.com/web:1}]}
  - assert:
      object: job/migrate
      fields:
        metadata.labels.team: web
        status.succeeded: 1
