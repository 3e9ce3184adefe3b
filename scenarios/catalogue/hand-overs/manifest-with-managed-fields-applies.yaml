description: A manifest that was saved from a cluster with its managedFields can be applied.
source: https://github.com/fluxcd/flux2/issues/2404
why: Server-side apply refuses a manifest that has managedFields.
remedy: Remove what the server generates before applying.
tags: [hand-overs]
steps:
  - apply:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        managedFields:
          - manager: kubectl
            operation: Apply
            apiVersion: v1
            time: "2022-02-07T10:00:00Z"
            fieldsType: FieldsV1
            fieldsV1: {"f:data": {"f:mode": {}}}
      data: {mode: fast}
  - assert:
      object: configmap/settings
      fields:
        data.mode: fast
