description: A file mode written as 0400 lets only the owner read.
source: https://github.com/InQuicker/ktmpl/issues/22
why: >-
  YAML 1.2 reads a leading zero as decimal, and Kubernetes as octal. Decimal 400 is a valid mode too, so nothing is
  refused.
remedy: Write modes in decimal, as 256, or read manifests as YAML 1.1.
tags: [contract, volumes]
level: core
steps:
  - apply: web.yaml
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.volumes[name=login].secret.defaultMode: 256
