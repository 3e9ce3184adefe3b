description: A Secret shipped with empty keys for a controller to fill applies again, and keeps the certificate.
source: https://github.com/kubernetes-sigs/jobset/pull/1248
why: >-
  The empty strings are sent as values. They conflict with the controller under server-side apply, and otherwise erase
  its work.
remedy: Ship the Secret with no data.
tags: [co-owners, secrets]
steps:
  - apply: &empty
      apiVersion: v1
      kind: Secret
      metadata: {name: serving-cert}
      data: {tls.crt: "", tls.key: ""}
  - patch:
      object: secret/serving-cert
      manager: cert-rotator
      merge: {data: {tls.crt: Y2VydA==, tls.key: a2V5}}
  - apply: *empty
  - assert:
      object: secret/serving-cert
      fields:
        data: {tls.crt: Y2VydA==, tls.key: a2V5}
