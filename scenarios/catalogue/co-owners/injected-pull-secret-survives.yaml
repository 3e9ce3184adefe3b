description: Applying a ServiceAccount again leaves the pull secret that the platform gave it, and writes nothing.
source: https://github.com/openshift/cluster-network-operator/pull/170
why: >-
  A tool that makes the object equal to its manifest removes the secret, the platform adds it again, and so on for
  ever.
remedy: Remove only the fields that you wrote.
tags: [co-owners]
level: core
steps:
  - apply: &web {apiVersion: v1, kind: ServiceAccount, metadata: {name: web, labels: {app: web}}}
  - patch:
      object: serviceaccount/web
      manager: openshift-controller-manager
      merge: {imagePullSecrets: [{name: web-dockercfg}]}
  - apply: *web
    expect: unchanged
  - assert:
      object: serviceaccount/web
      fields:
        imagePullSecrets: [{name: web-dockercfg}]
