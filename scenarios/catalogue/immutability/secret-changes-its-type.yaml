description: A Secret whose manifest changes from Opaque to kubernetes.io/tls gets that type.
source: https://github.com/nrvnrvn/secreter/issues/3
why: The type is immutable, so only deleting and creating the Secret can change it.
remedy: Give the Secret a new name with its new type.
tags: [immutability, secrets]
requires: [recreate]
steps:
  - apply:
      apiVersion: v1
      kind: Secret
      metadata: {name: serving-cert}
      data: {tls.crt: Y2VydA==, tls.key: a2V5}
  - apply:
      apiVersion: v1
      kind: Secret
      metadata: {name: serving-cert}
      type: kubernetes.io/tls
      data: {tls.crt: Y2VydA==, tls.key: a2V5}
  - assert:
      object: secret/serving-cert
      fields:
        type: kubernetes.io/tls
