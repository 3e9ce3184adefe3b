description: >-
  A Namespace that leaves the release stays while it holds custom resources that no manifest could bring back.
source: https://github.com/redhat-appstudio/infra-deployments/pull/4132
why: Deleting a Namespace deletes all that is in it, and no release's record lists what users made there.
remedy: List every kind in a Namespace, custom ones too, before deleting it.
tags: [releases, pruning]
requires: [prune]
steps:
  - create:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: signups.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Signup, plural: signups}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {size: {type: integer}}}
  - apply:
      - &kept {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}
      - {apiVersion: v1, kind: Namespace, metadata: {name: members}}
  - create: {apiVersion: example.com/v1, kind: Signup, metadata: {name: first-user, namespace: members}}
  - apply: *kept
  - assert:
      - object: namespace/members
        absent: [metadata.deletionTimestamp]
      - object: signup/first-user
        namespace: members
        gone: false
