description: An upgrade that adds an autoscaler and drops replicas does not scale the Deployment down to one.
source: https://github.com/helm/helm/issues/12486
why: >-
  The autoscaler has written nothing yet, so the field has no other owner. It is removed, and the server defaults it
  to one.
remedy: Add the autoscaler first, and drop replicas only after it has scaled.
tags: [co-owners, autoscalers]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 20
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - apply:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: web, image: example.com/web:1}]}
      - apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {name: web}
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 10, maxReplicas: 30}
  - assert:
      object: deployment/web
      fields:
        spec.replicas: 20
