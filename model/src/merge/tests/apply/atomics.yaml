# `refused`, `spec` and `owners` are what kube-apiserver 1.34.3 answered.

an atomic value conflicts whole:
  steps:
    - {apply: a, spec: {list: [x], atomicMap: {a: x}, atomicStruct: {a: x}}}
    - apply: b
      spec: {list: [x, z], atomicMap: {b: x}, atomicStruct: {b: x}}
      refused: "Apply failed with 3 conflicts: conflicts with \"a\":\n- .spec.atomicMap\n- .spec.atomicStruct\n- .spec.list"
  spec: {atomicMap: {a: x}, atomicStruct: {a: x}, list: [x]}
  owners:
    a Apply v1: {'f:spec': {'f:atomicMap': {}, 'f:atomicStruct': {}, 'f:list': {}}}

an atomic value is replaced whole:
  steps:
    - {apply: a, spec: {list: [x], atomicMap: {a: x}, atomicStruct: {a: x}}}
    - {apply: b, force: true, spec: {list: [z], atomicMap: {b: x}, atomicStruct: {b: x}}}
  spec: {atomicMap: {b: x}, atomicStruct: {b: x}, list: [z]}
  owners:
    b Apply v1: {'f:spec': {'f:atomicMap': {}, 'f:atomicStruct': {}, 'f:list': {}}}
