description: An object that a second release has taken up is not deleted when the first drops it.
source: https://github.com/helm/helm/issues/12683
why: The first release prunes from its own record, without asking whether the object has a new owner.
remedy: Check the live object's owner, or the other releases' records, before deleting.
tags: [releases, pruning]
requires: [prune]
steps:
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - &moved {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  # Helm takes an object up only after this.
  - patch:
      object: configmap/settings
      merge: {metadata: {annotations: {meta.helm.sh/release-name: other}}}
  - apply: *moved
    release: other
  - apply: *kept
  - assert:
      object: configmap/settings
      fields:
        data.mode: fast
