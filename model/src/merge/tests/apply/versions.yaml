# `refused`, `spec` and `owners` are what kube-apiserver 1.34.3 answered.

an updater has an entry for each version, and an applier has one:
  steps:
    - {update: u, spec: {text: x}}
    - {update: u, version: v2, spec: {text: x, flag: true}}
    - {apply: a, spec: {number: 1, list: [x]}}
    - {apply: a, version: v2, spec: {number: 1}}
  spec: {flag: true, number: 1, text: x}
  owners:
    a Apply v2: {'f:spec': {'f:number': {}}}
    u Update v1: {'f:spec': {.: {}, 'f:text': {}}}
    u Update v2: {'f:spec': {'f:flag': {}}}

a manager of another version still conflicts and still shares:
  steps:
    - {apply: a, spec: {text: x, number: 1}}
    - apply: b
      version: v2
      spec: {text: z}
      refused: |-
        Apply failed with 1 conflict: conflict with "a": .spec.text
    - {apply: b, version: v2, spec: {number: 1}}
    - {apply: a, spec: {text: x}}
  spec: {number: 1, text: x}
  owners:
    b Apply v2: {'f:spec': {'f:number': {}}}
    a Apply v1: {'f:spec': {'f:text': {}}}
