description: A Namespace that the release made is deleted when it leaves together with its workloads.
source: https://github.com/manifestival/manifestival/issues/61
why: To spare other people's Namespaces, the tool spares its own too.
remedy: Record which Namespaces are the release's, and delete one that holds nothing of anyone else's.
tags: [pruning]
controllers: true
requires: [prune]
steps:
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - {apiVersion: v1, kind: Namespace, metadata: {name: preview}}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, namespace: preview}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: web, image: example.com/web:1}]
    expect: created
  - apply: *kept
  - assert:
      object: namespace/preview
      gone: true
