# `refused`, `spec` and `owners` are what kube-apiserver 1.34.3 answered.

a field goes when its only owner stops applying it:
  steps:
    - {apply: a, spec: {text: x, number: 1}}
    - {apply: a, spec: {text: x}}
  spec: {text: x}
  owners:
    a Apply v1: {'f:spec': {'f:text': {}}}

a shared field stays until its last owner lets go:
  steps:
    - {apply: a, spec: {text: x, number: 1, flag: true}}
    - {apply: b, spec: {number: 1, flag: true}}
    - {apply: a, spec: {text: x}}
    - {apply: b, spec: {number: 1}}
  spec: {number: 1, text: x}
  owners:
    a Apply v1: {'f:spec': {'f:text': {}}}
    b Apply v1: {'f:spec': {'f:number': {}}}

a field that was also created stays:
  steps:
    - {update: creator, spec: {text: x, list: [x]}}
    - {apply: a, spec: {text: x, list: [x]}}
    - {apply: a, spec: {text: x}}
  spec: {list: [x], text: x}
  owners:
    a Apply v1: {'f:spec': {'f:text': {}}}
    creator Update v1: {'f:spec': {.: {}, 'f:list': {}, 'f:text': {}}}

a struct goes with its last field:
  steps:
    - {apply: a, spec: {text: x, struct: {inner: {a: x}}}}
    - {apply: a, spec: {text: x}}
  spec: {text: x}
  owners:
    a Apply v1: {'f:spec': {'f:text': {}}}

a struct that is applied empty becomes null:
  steps:
    - {apply: a, spec: {struct: {a: x}, map: {a: x}}}
    - {apply: a, spec: {struct: {}, map: {}}}
  spec: {map: null, struct: null}
  owners:
    a Apply v1: {'f:spec': {'f:map': {}, 'f:struct': {}}}

an item goes although another manager wrote one of its fields:
  steps:
    - {apply: a, spec: {items: [{name: one}, {name: two}]}}
    - {update: b, spec: {items: [{name: one, a: x}, {name: two}]}}
    - {apply: a, spec: {items: [{name: two}]}}
  spec: {items: [{name: two}]}
  owners:
    a Apply v1: {'f:spec': {'f:items': {'k:{"name":"two"}': {.: {}, 'f:name': {}}}}}

an item that another manager applies keeps only that manager's fields:
  steps:
    - {apply: a, spec: {items: [{name: one, a: x}]}}
    - {apply: b, spec: {items: [{name: one, b: x}]}}
    - {apply: a, spec: {text: x}}
  spec: {items: [{b: x, name: one}], text: x}
  owners:
    a Apply v1: {'f:spec': {'f:text': {}}}
    b Apply v1: {'f:spec': {'f:items': {'k:{"name":"one"}': {.: {}, 'f:b': {}, 'f:name': {}}}}}

an update takes removed fields from their owners:
  steps:
    - {apply: a, spec: {text: x, map: {a: x}}}
    - {update: b, spec: {text: x}}
  spec: {text: x}
  owners:
    a Apply v1: {'f:spec': {'f:text': {}}}
