description: With pruning on, a manifest of the wrong shape is refused by naming its fault, and its object stays.
source: https://github.com/kubernetes/kubernetes/issues/68400
why: The tool passes over a manifest that it cannot decode, and then speaks of a release with no objects.
remedy: Stop at a manifest that cannot be decoded, before choosing what to prune.
tags: [pruning]
requires: [prune]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: example.com/web:1}]
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: {name: web, image: example.com/web:2}
    expect: {error: containers}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].image: example.com/web:1
