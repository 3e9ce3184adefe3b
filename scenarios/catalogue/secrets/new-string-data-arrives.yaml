description: A new value under stringData becomes the Secret's value.
source: https://github.com/alekc/terraform-provider-kubectl/issues/95
why: The server never returns stringData, so a comparison with the live Secret may find nothing to change.
remedy: Encode stringData into data before comparing.
tags: [secrets]
level: core
steps:
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: old}}
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: new}}
  - assert:
      object: secret/login
      fields:
        data.password: bmV3
