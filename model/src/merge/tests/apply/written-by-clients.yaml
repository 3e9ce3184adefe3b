# `refused`, `spec` and `owners` are what kube-apiserver 1.34.3 answered.

after a reset nothing is tracked:
  steps:
    - {apply: a, spec: {text: x}}
    - {update: u, managedFields: [{}], spec: {text: z}}
    - {update: u, spec: {text: z, number: 1}}
  spec: {number: 1, text: z}
  owners: {}

the first apply to an untracked object meets before-first-apply:
  steps:
    - {update: u, spec: {text: x}}
    - {update: u, managedFields: [{}], spec: {text: x}}
    - apply: a
      spec: {text: z}
      refused: |-
        Apply failed with 1 conflict: conflict with "before-first-apply" using merge.example.com/v1: .spec.text
    - {apply: a, spec: {number: 1}}
  spec: {number: 1, text: x}
  owners:
    a Apply v1: {'f:spec': {'f:number': {}}}
    before-first-apply Update v1: {'f:spec': {.: {}, 'f:text': {}}}

entries that a client sends replace the live ones:
  steps:
    - {apply: a, spec: {text: x}}
    - update: u
      managedFields: [{manager: z, operation: Apply, apiVersion: merge.example.com/v1, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:text': {}, 'f:atomicMap': {'f:a': {}}}}}]
      spec: {text: x, flag: true}
  spec: {flag: true, text: x}
  owners:
    z Apply v1: {'f:spec': {'f:atomicMap': {}, 'f:text': {}}}
    u Update v1: {'f:spec': {'f:flag': {}}}

malformed entries are ignored:
  steps:
    - {apply: a, spec: {text: x}}
    - update: u
      managedFields: [{manager: z, operation: Apply, apiVersion: merge.example.com/v1, fieldsType: FieldsV1, fieldsV1: {text: {}}}]
      spec: {text: x, flag: true}
  spec: {flag: true, text: x}
  owners:
    a Apply v1: {'f:spec': {'f:text': {}}}
    u Update v1: {'f:spec': {'f:flag': {}}}
