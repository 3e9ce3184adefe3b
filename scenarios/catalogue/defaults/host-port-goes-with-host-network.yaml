description: Turning hostNetwork off leaves no port bound on the node.
source: https://github.com/kubernetes/kubernetes/issues/117689
why: Older servers default hostPort in the template under hostNetwork, and no tool removes what it did not write.
remedy: "Use a current server, which defaults it on Pods alone, or set `hostPort: null`."
tags: [defaults, ports]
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
              - {name: web, image: example.com/web:1, ports: [{containerPort: 8080}]}
            hostNetwork: true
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
              - {name: web, image: example.com/web:1, ports: [{containerPort: 8080}]}
  - assert:
      object: deployment/web
      absent:
        - spec.template.spec.hostNetwork
        - spec.template.spec.containers[name=web].ports[containerPort=8080].hostPort
