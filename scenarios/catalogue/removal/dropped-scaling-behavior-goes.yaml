description: An autoscaler whose manifest drops `behavior` scales by the defaults again.
why: The server fills in the rest of `behavior`, and a tool that removes only the leaves it wrote leaves that behind.
remedy: Remove `behavior` as one field.
tags: [removal, autoscalers]
kubernetes: "1.34"
steps:
  - apply:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        maxReplicas: 5
        behavior: {scaleDown: {stabilizationWindowSeconds: 900}}
  - apply:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}
  - assert:
      object: horizontalpodautoscaler/web
      fields:
        spec.maxReplicas: 5
      absent:
        - spec.behavior
