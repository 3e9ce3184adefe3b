description: A Deployment whose manifest sets replicas takes a new image after the autoscaler has scaled it.
source: https://github.com/nginx/nginx-gateway-fabric/issues/4858
why: The autoscaler now owns replicas, and server-side apply refuses the whole object for that one field.
remedy: Leave replicas out of the manifest of a workload that has an autoscaler.
tags: [co-owners, autoscalers]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 1
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - patch:
      object: deployment/web
      manager: kube-controller-manager
      subresource: scale
      merge: {spec: {replicas: 5}}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 1
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:2}]}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].image: example.com/web:2
