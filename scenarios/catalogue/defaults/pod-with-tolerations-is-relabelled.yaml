description: A Pod with tolerations can have its labels changed.
source: https://github.com/fabric8io/kubernetes-client/issues/853
why: >-
  A Pod's spec is all but immutable and holds what admission added, so a tool that sends more than the change can be
  refused.
remedy: Send only what changed.
tags: [defaults, tolerations]
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {stage: test}}
      spec:
        containers:
          - {name: web, image: example.com/web:1}
        tolerations: [{key: pool, operator: Equal, value: batch, effect: NoSchedule}]
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {stage: live}}
      spec:
        containers:
          - {name: web, image: example.com/web:1}
        tolerations: [{key: pool, operator: Equal, value: batch, effect: NoSchedule}]
  - assert:
      object: pod/web
      fields:
        metadata.labels.stage: live
        spec.tolerations[key=pool].value: batch
      present:
        - spec.tolerations[key=node.kubernetes.io/not-ready]
