description: The first apply to a Deployment that something else made can put its variables in another order.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/2639
why: A tool that lines the manifest up with the live object by position pairs each variable with another one.
remedy: Match the items of a keyed list by their keys.
tags: [hand-overs, lists, order]
steps:
  - create:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - {name: web, image: example.com/web:1, env: [{name: HOST, value: db}, {name: PORT, value: "1"}]}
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
              - {name: web, image: example.com/web:1, env: [{name: PORT, value: "1"}, {name: HOST, value: db}]}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].env: [{name: PORT, value: "1"}, {name: HOST, value: db}]
