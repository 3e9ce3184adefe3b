description: A file applies although some of its documents hold only a comment, as the output of templates often does.
source: https://github.com/ansible/ansible/pull/59160
why: An empty document is read as null, and a tool that looks for its kind fails.
remedy: Skip empty documents.
tags: [contract]
level: core
steps:
  - apply: rendered.yaml
    expect: created
  - assert:
      - object: configmap/first
        fields:
          data.place: one
      - object: configmap/second
        fields:
          data.place: two
