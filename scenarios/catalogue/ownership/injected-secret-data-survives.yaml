description: Updating a token Secret keeps the data that the controller put in it.
source: https://github.com/openshift/library-go/pull/645
why: A tool that makes `data` equal to the manifest's erases the token, and the controller writes it again.
remedy: Remove only the keys that you wrote.
tags: [ownership]
level: core
steps:
  - apply:
      apiVersion: v1
      kind: Secret
      metadata: {name: web-token, annotations: {kubernetes.io/service-account.name: web}}
      type: kubernetes.io/service-account-token
  - patch:
      object: secret/web-token
      manager: kube-controller-manager
      merge: {data: {token: c2FtcGxl}}
  - apply:
      apiVersion: v1
      kind: Secret
      metadata: {name: web-token, annotations: {kubernetes.io/service-account.name: web}, labels: {team: web}}
      type: kubernetes.io/service-account-token
  - assert:
      object: secret/web-token
      fields:
        metadata.labels.team: web
        data.token: c2FtcGxl
