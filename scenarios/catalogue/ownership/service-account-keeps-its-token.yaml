description: Updating a ServiceAccount keeps the token that the controller listed in it.
source: https://github.com/kubernetes/kubernetes/issues/106131
why: A replacement empties `secrets`, so the controller makes another token each time and the old ones pile up.
remedy: Patch; never replace a ServiceAccount.
tags: [ownership]
level: core
steps:
  - apply: {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
  - patch:
      object: serviceaccount/web
      manager: kube-controller-manager
      merge: {secrets: [{name: web-token}]}
  - apply: {apiVersion: v1, kind: ServiceAccount, metadata: {name: web, labels: {team: web}}}
  - assert:
      object: serviceaccount/web
      fields:
        metadata.labels.team: web
        secrets: [{name: web-token}]
