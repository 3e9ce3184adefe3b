description: A Secret takes a new value without being deleted.
source: https://github.com/pulumi/pulumi-kubernetes/issues/2262
why: >-
  A tool that replaces a Secret in order to restart its users leaves a moment without it, and replaces those users
  too.
remedy: Update the Secret, and restart its users with a checksum in their pod template.
tags: [secrets]
level: core
steps:
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: login}, data: {password: b2xk}}
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: login}, data: {password: bmV3}}
    expect: changed
  - assert:
      object: secret/login
      fields:
        data.password: bmV3
