description: An invalid manifest is refused, and the live object is left alone.
source: https://github.com/kubernetes/kubernetes/issues/58984
why: >-
  A tool that answers a refusal by deleting and creating, as `kubectl apply --force` does, deletes the object and then
  cannot create it.
remedy: Try the new object with a dry run before deleting anything.
tags: [contract]
level: core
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
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: -1
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
    expect: {deployment/web: {error: replicas}}
  - assert:
      object: deployment/web
      fields:
        spec.replicas: 2
