description: A misspelt field is an error, and the live object stays as it was.
why: Unless it is asked to be strict, the server drops an unknown field and succeeds.
remedy: Send `fieldValidation=Strict`, or apply server-side.
tags: [contract]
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
        replica: 3
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
    expect: {error: replica}
  - assert:
      object: deployment/web
      fields:
        spec.replicas: 2
