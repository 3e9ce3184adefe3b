description: Applying an extensions/v1beta1 Deployment without args removes them, even if it began with `create`.
source: https://github.com/kubernetes/kubernetes/issues/22342
why: >-
  There is no last-applied annotation to show that args were ever wanted, and this release has no managedFields or
  server-side apply.
remedy: Create with `kubectl apply` or `create --save-config`.
tags: [hand-overs, removal]
kubernetes: "1.15"
steps:
  - create:
      apiVersion: extensions/v1beta1
      kind: Deployment
      metadata: {name: syncer}
      spec:
        template:
          metadata: {labels: {app: syncer}}
          spec:
            containers:
              - name: sync
                image: example.com/sync
                args: [-rev=origin/pages]
                env:
                  - {name: SYNC_WAIT, value: "120"}
  - apply:
      apiVersion: extensions/v1beta1
      kind: Deployment
      metadata: {name: syncer}
      spec:
        template:
          metadata: {labels: {app: syncer}}
          spec:
            containers:
              - {name: sync, image: example.com/sync, env: [{name: SYNC_WAIT, value: "60"}]}
  - assert:
      object: deployment.v1beta1.extensions/syncer
      fields:
        spec.template.spec.containers[name=sync].env[name=SYNC_WAIT].value: "60"
      absent:
        - spec.template.spec.containers[name=sync].args
