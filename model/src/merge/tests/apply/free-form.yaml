# `refused`, `spec` and `owners` are what kube-apiserver 1.34.3 answered.

free-form maps have parts, and free-form lists do not:
  steps:
    - {apply: a, spec: {free: {m: {a: 1}, l: [{a: 1}]}}}
    - {apply: b, spec: {free: {m: {b: 1}}, open: {known: x, other: {a: 1}}}}
  spec: {free: {l: [{a: 1}], m: {a: 1, b: 1}}, open: {known: x, other: {a: 1}}}
  owners:
    a Apply v1: {'f:spec': {'f:free': {'f:l': {}, 'f:m': {.: {}, 'f:a': {}}}}}
    b Apply v1: {'f:spec': {'f:free': {'f:m': {.: {}, 'f:b': {}}}, 'f:open': {'f:known': {}, 'f:other': {.: {}, 'f:a': {}}}}}

a scalar that replaces a map conflicts with the map's owner:
  steps:
    - {apply: a, spec: {free: {m: {a: 1}}}}
    - apply: b
      spec: {free: {m: 1}}
      refused: |-
        Apply failed with 1 conflict: conflict with "a": .spec.free.m
    - {apply: b, force: true, spec: {free: {m: 1}}}
  spec: {free: {m: 1}}
  owners:
    b Apply v1: {'f:spec': {'f:free': {'f:m': {}}}}
