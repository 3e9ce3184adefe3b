description: A Pod and the PriorityClass that it names apply together, whichever is written first.
source: https://github.com/kubernetes-sigs/kustomize/pull/1437
why: Admission refuses a Pod whose PriorityClass does not exist yet.
remedy: Apply PriorityClasses before workloads.
tags: [ordering]
steps:
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec: {priorityClassName: urgent, containers: [{name: web, image: example.com/web:1}]}
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
  - assert:
      object: pod/web
      fields:
        spec.priority: 1000
