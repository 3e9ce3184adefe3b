description: After a manifest without args is applied, the Pods run without them, even if the Deployment began with `create`.
source: https://github.com/kubernetes/kubernetes/issues/22342
why: The rollout succeeds, but the Deployment keeps the args that `create` wrote, so the new Pods get them too.
remedy: Create with `kubectl apply` or `create --save-config`, or run `kubectl apply set-last-applied --create-annotation` with the old manifest first.
tags: [founding, removal]
controllers: true
steps:
  - create: v1.yaml
  - apply: v2.yaml
  - assert:
      objects: pods
      selector: name=syncer
      total: 1
      fields:
        spec.containers[name=sync].env[name=SYNC_WAIT].value: "60"
      absent:
        - spec.containers[name=sync].args
