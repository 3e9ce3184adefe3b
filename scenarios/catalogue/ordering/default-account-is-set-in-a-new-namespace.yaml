description: One apply makes a Namespace and gives its `default` ServiceAccount a pull secret.
source: https://github.com/stolostron/deploy/pull/85
why: The tool finds no such account and decides to create it, but the cluster makes one as soon as the Namespace exists.
remedy: Apply server-side, or update after AlreadyExists.
tags: [ordering]
controllers: true
steps:
  - apply:
      - {apiVersion: v1, kind: Namespace, metadata: {name: hub}}
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: default, namespace: hub}
        imagePullSecrets: [{name: registry}]
  - assert:
      object: serviceaccount/default
      namespace: hub
      fields:
        imagePullSecrets: [{name: registry}]
