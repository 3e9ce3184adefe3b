description: Applying a manifest without args removes them, even if the object began with `create`.
source: https://github.com/kubernetes/kubernetes/issues/22342
why: An object made by `create` has no last-applied annotation, and its fields belong to another manager, so apply sees nothing of its own to remove.
remedy: Create with `kubectl apply` or `create --save-config`, or run `kubectl apply set-last-applied --create-annotation` with the old manifest first.
tags: [founding, removal]
steps:
  - create: v1.yaml
  - apply: v2.yaml
  - assert:
      object: deployment/syncer
      fields:
        spec.template.spec.containers[name=sync].env[name=SYNC_WAIT].value: "60"
      absent:
        - spec.template.spec.containers[name=sync].args
