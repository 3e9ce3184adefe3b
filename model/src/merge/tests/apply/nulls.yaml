# `refused`, `spec` and `owners` are what kube-apiserver 1.34.3 answered.

a null is owned like any value:
  steps:
    - {apply: a, spec: {struct: {b: null}}}
    - apply: b
      spec: {struct: {b: x}}
      refused: |-
        Apply failed with 1 conflict: conflict with "a": .spec.struct.b
  spec: {struct: {b: null}}
  owners:
    a Apply v1: {'f:spec': {'f:struct': {'f:b': {}}}}

a null leaves other managers' entries in a map:
  steps:
    - {apply: a, spec: {map: {a: x}}}
    - {apply: b, spec: {map: null}}
  spec: {map: {a: x}}
  owners:
    b Apply v1: {'f:spec': {'f:map': {}}}
    a Apply v1: {'f:spec': {'f:map': {'f:a': {}}}}
