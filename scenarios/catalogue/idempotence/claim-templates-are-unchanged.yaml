description: An unchanged StatefulSet with a claim template is reported as unchanged.
source: https://github.com/argoproj/argo-cd/issues/11143
why: The server adds apiVersion, kind, volumeMode and status inside a list that is compared whole.
remedy: Compare with the result of a dry run, not with the manifest.
tags: [idempotence, claims]
steps:
  - apply: &web
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: web}
      spec:
        serviceName: web
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
        volumeClaimTemplates:
          - metadata: {name: data}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    expect: created
  - apply: *web
    expect: unchanged
    reports: unchanged
