description: Removing the application that brought a Namespace leaves a second application in it running.
source: https://github.com/oslokommune/okctl/pull/968
why: The Namespace belongs to the first release, and its deletion takes the second release's objects and record with it.
remedy: Keep a shared Namespace in a release of its own, or look inside before deleting it.
tags: [releases, pruning]
requires: [prune]
steps:
  - apply:
      - {apiVersion: v1, kind: Namespace, metadata: {name: apps}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: first, namespace: apps}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: second, namespace: apps}}
    release: other
  - apply: []
  - assert:
      - object: namespace/apps
        absent: [metadata.deletionTimestamp]
      - object: configmap/second
        namespace: apps
        gone: false
      - object: configmap/first
        namespace: apps
        gone: true
