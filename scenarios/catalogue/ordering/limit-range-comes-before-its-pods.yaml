description: A Pod gets the default limits of a LimitRange that is applied with it.
source: https://github.com/kubernetes-sigs/kustomize/pull/1037
why: Defaults are filled in only when a Pod is created. One that comes first runs with no limit, and nothing says so.
remedy: Apply LimitRanges before workloads.
tags: [ordering]
steps:
  - apply:
      - {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: example.com/web:1}]}}
      - apiVersion: v1
        kind: LimitRange
        metadata: {name: defaults}
        spec: {limits: [{type: Container, default: {memory: 256Mi}}]}
  - assert:
      object: pod/web
      fields:
        spec.containers[name=web].resources.limits.memory: 256Mi
