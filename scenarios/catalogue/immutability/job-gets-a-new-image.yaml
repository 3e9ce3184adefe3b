description: Applying a Job with a new image gives a Job with that image.
source: https://github.com/kubernetes/kubernetes/issues/89657
why: A Job's template is immutable, so only deleting and creating it can change it.
remedy: Put the version in the Job's name, or delete it first.
tags: [immutability]
requires: [recreate]
steps:
  - apply:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: migrate, image: example.com/web:1}]}
  - apply:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: migrate, image: example.com/web:2}]}
  - assert:
      object: job/migrate
      fields:
        spec.template.spec.containers[name=migrate].image: example.com/web:2
