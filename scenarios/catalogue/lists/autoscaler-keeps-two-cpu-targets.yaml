description: An autoscaler with two targets for CPU, a value and a utilisation, keeps both.
source: https://github.com/kubernetes/kubernetes/issues/89770
why: A trip through autoscaling/v1, which has one field for CPU, can lose one of them.
remedy: Read and write the autoscaler as autoscaling/v2.
tags: [lists, autoscalers]
kubernetes: "1.34"
steps:
  - apply:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        maxReplicas: 10
        metrics: &metrics
          - {type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 500m}}}
          - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
  - assert:
      object: horizontalpodautoscaler/web
      fields:
        spec.metrics: *metrics
