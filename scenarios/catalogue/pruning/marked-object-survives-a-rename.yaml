description: An object that its manifest marks as one to keep stays when an upgrade renames it.
source: https://github.com/helm/helm/issues/3673
why: The tool honours the mark when it removes a whole release, and not when an upgrade prunes.
remedy: Check the mark before every deletion.
tags: [pruning]
requires: [prune]
steps:
  - apply:
      apiVersion: v1
      kind: Secret
      metadata:
        name: keys
        # Each tool has its own word for it.
        annotations: &keep
          helm.sh/resource-policy: keep
          argocd.argoproj.io/sync-options: Prune=false
          kustomize.toolkit.fluxcd.io/prune: disabled
          cli-utils.sigs.k8s.io/on-remove: keep
          kapp.k14s.io/delete-strategy: orphan
          kluctl.io/skip-delete: "true"
      data: {key: b2xk}
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: web-keys, annotations: *keep}, data: {key: bmV3}}
  - assert:
      object: secret/keys
      fields:
        data.key: b2xk
