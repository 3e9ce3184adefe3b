description: An autoscaler keeps its metrics in the order written, so it never looks out of date.
source: https://github.com/kubernetes/kubernetes/issues/74099
why: A trip through autoscaling/v1, which has a field for CPU alone, moves the CPU metric to the end.
remedy: List the CPU metric last.
tags: [idempotence, autoscalers, order]
kubernetes: "1.34"
steps:
  - apply: &web
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        maxReplicas: 5
        metrics:
          - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
          - {type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 80}}}
    expect: created
  - apply: *web
    expect: unchanged
  - assert:
      object: horizontalpodautoscaler/web
      fields:
        spec.metrics[0].resource.name: cpu
        spec.metrics[1].resource.name: memory
