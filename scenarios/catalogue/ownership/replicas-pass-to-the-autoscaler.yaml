description: Dropping replicas from the manifest leaves the count that the autoscaler chose.
source: https://github.com/kubernetes/kubernetes/issues/67135
why: A three-way patch removes the field, and the server defaults it to one.
remedy: Remove replicas with `kubectl apply edit-last-applied` first, or apply server-side.
tags: [ownership, autoscalers]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 2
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
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - assert:
      object: deployment/web
      fields:
        spec.replicas: 5
