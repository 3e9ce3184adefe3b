description: When a ConfigMap's update is refused, the Deployment that reads it does not roll out on the old data.
source: https://github.com/che-incubator/kubernetes-image-puller-operator/pull/202
why: >-
  The new Pods start with the old data. When the ConfigMap is mended, the template is already new, so nothing restarts.
remedy: Apply configuration first, and hold back a workload whose configuration failed.
tags: [ordering]
steps:
  - apply:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: web, image: example.com/web:1, envFrom: [{configMapRef: {name: settings}}]}]
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {MODE: fast}}
  - apply:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: web, image: example.com/web:2, envFrom: [{configMapRef: {name: settings}}]}]
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {MODE: slow, not a key: x}}
    expect: {error: not a key}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].image: example.com/web:1
