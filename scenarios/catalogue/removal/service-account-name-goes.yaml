description: After serviceAccountName leaves the manifest, the pod template names no service account.
source: https://github.com/kubernetes/kubernetes/issues/72519
why: The server copies the name to the old field serviceAccount, and copies it back when the new field is removed.
remedy: 'Set both fields to "" once, or name the account `default`.'
tags: [removal]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}], serviceAccountName: privileged}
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
        - spec.template.spec.serviceAccountName
        - spec.template.spec.serviceAccount
