description: An unchanged Deployment with a fieldRef variable applies after a move from client-side apply.
source: https://github.com/kubernetes/kubectl/issues/1683
why: >-
  A fieldRef is one value, and the server has filled in its apiVersion. The manifest's differs from that, and so
  conflicts with the old manager.
remedy: "Write `apiVersion: v1` in each fieldRef, or force the first apply."
tags: [hand-overs]
steps:
  - apply: &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - name: web
                image: example.com/web:1
                env: [{name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}]
    by: client-side
  - apply: *web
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
              - name: web
                image: example.com/web:2
                env: [{name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}]
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].image: example.com/web:2
