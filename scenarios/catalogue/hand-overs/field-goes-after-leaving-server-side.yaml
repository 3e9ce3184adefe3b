description: Settings that the manifest drops are removed, though the object was last applied server-side.
source: https://github.com/fluxcd/helm-controller/issues/771
why: Server-side apply leaves no last-applied annotation, so a client-side apply finds nothing to remove.
remedy: Stay with server-side apply, under the same manager's name.
tags: [hand-overs, removal]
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
            securityContext: {runAsUser: 1000, fsGroup: 2000}
            containers: [{name: web, image: example.com/web:1}]
    by: server-side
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
      absent:
        - spec.template.spec.securityContext.runAsUser
        - spec.template.spec.securityContext.fsGroup
