description: An annotation that is no longer wanted leaves the pod template.
source: https://github.com/open-telemetry/opentelemetry-operator/issues/2795
why: Code that copies the wanted annotations over the live ones, to spare other writers' keys, never removes its own.
remedy: Record which keys are yours, as server-side apply does.
tags: [removal]
level: core
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {scrape: always, trial: enabled}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {scrape: always}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - assert:
      object: deployment/web
      fields:
        spec.template.metadata.annotations: {scrape: always}
