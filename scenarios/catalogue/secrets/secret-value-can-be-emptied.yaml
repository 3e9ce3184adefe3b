description: A Secret's value can be changed to the empty string.
source: https://github.com/hashicorp/terraform-provider-kubernetes/issues/1342
why: A tool that takes an empty string for "not set" leaves the old password in place.
remedy: Keep an empty value apart from a missing one.
tags: [secrets]
level: core
steps:
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: login}, data: {password: b2xk}}
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: login}, data: {password: ""}}
  - assert:
      object: secret/login
      fields:
        data: {password: ""}
