description: "Applying a Deployment with `annotations: {}` again does not write it."
source: https://github.com/kubernetes/kubernetes/issues/124050
why: >-
  The server drops the empty map, so the manifest always seems to add it, and some servers then record a new time in
  managedFields.
remedy: Leave empty maps out.
tags: [idempotence]
steps:
  - apply: &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
    expect: created
  - apply: *web
    expect: unchanged
