description: A block of text at the end of a document keeps its final newline.
source: https://github.com/helm/helm/pull/32327
why: >-
  A tool that trims each document as it splits the file takes the newline off the value, and some programs refuse such
  a file.
remedy: Split documents with a YAML parser.
tags: [contract]
level: core
steps:
  - apply: two.yaml
  - assert:
      object: configmap/proxy
      fields:
        data.config: "daemon\nmaxconn 256\n"
