description: An object that someone marks in the cluster as one to keep outlives its release.
source: https://github.com/helm/helm/issues/8132
why: The tool looks for the mark in its record of the manifest, and not on the live object.
remedy: Read the live object before deleting it.
tags: [pruning]
requires: [prune]
steps:
  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: precious}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: dropped}}
  - patch:
      object: configmap/precious
      manager: kubectl-annotate
      merge:
        metadata:
          # Each tool has its own word for it.
          annotations:
            helm.sh/resource-policy: keep
            argocd.argoproj.io/sync-options: Prune=false
            kustomize.toolkit.fluxcd.io/prune: disabled
            cli-utils.sigs.k8s.io/on-remove: keep
            kapp.k14s.io/delete-strategy: orphan
            kluctl.io/skip-delete: "true"
  - apply: []
  - assert:
      - object: configmap/precious
        gone: false
      - object: configmap/dropped
        gone: true
