description: A shorter args list replaces the longer one, repeats and order included.
why: A deep merge by position keeps the old tail, and a merge as a set loses the repeated flag.
remedy: Replace lists that have no merge key.
tags: [lists]
level: core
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
            containers:
              - {name: web, image: example.com/web:1, args: [--tag, a, --tag, b, --verbose]}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - {name: web, image: example.com/web:1, args: [--tag, b, --tag, a]}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].args: [--tag, b, --tag, a]
