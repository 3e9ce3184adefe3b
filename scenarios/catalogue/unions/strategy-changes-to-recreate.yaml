description: A Deployment first applied with no strategy can change to Recreate.
source: https://github.com/kubernetes/kubernetes/issues/24198
why: The server defaulted rollingUpdate. Nobody owns it, so server-side apply keeps it, and Recreate forbids it.
remedy: "Patch the type and `rollingUpdate: null` together once, or apply client-side."
tags: [unions, defaults]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        strategy: {type: Recreate}
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - assert:
      object: deployment/web
      fields:
        spec.strategy: {type: Recreate}
