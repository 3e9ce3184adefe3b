description: >-
  Going back to the first manifests works, though an object that the newer ones dropped was marked to be kept.
source: https://github.com/helm/helm/issues/13462
why: The kept object is in no record of the current release, so the tool takes it for a stranger.
remedy: Recognise the release's own objects by a mark on them, and not by the last revision alone.
tags: [rollback]
level: core
steps:
  - apply: &first
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: history, annotations: {helm.sh/resource-policy: keep}}
        data: {since: monday}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow}}
  - apply: *first
  - assert:
      - object: configmap/settings
        fields:
          data.mode: fast
      - object: configmap/history
        fields:
          data.since: monday
