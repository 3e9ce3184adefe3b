description: When a Job is made anew for another image, the old Job's Pods go.
source: https://github.com/fluxcd/pkg/pull/670
why: The deletion that makes room names no propagation policy, so each change leaves orphaned Pods.
remedy: Delete with the policy Background or Foreground.
tags: [immutability]
controllers: true
requires: [recreate]
steps:
  - apply:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          metadata: {labels: {app: migrate}}
          spec: {restartPolicy: Never, containers: [{name: migrate, image: example.com/web:1}]}
  - apply:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          metadata: {labels: {app: migrate}}
          spec: {restartPolicy: Never, containers: [{name: migrate, image: example.com/web:2}]}
  - assert:
      objects: pods
      selector: app=migrate
      total: 1
      fields:
        spec.containers[name=migrate].image: example.com/web:2
