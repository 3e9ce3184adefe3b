# `refused`, `spec` and `owners` are what kube-apiserver 1.34.3 answered.

applied items take the applied order, and the others keep their place:
  steps:
    - {apply: a, spec: {items: [{name: a1}, {name: s1}, {name: a2}, {name: s2}, {name: a3}]}}
    - {apply: b, spec: {items: [{name: b1}, {name: s2}, {name: b2}, {name: s1}]}}
  spec: {items: [{name: a1}, {name: a2}, {name: b1}, {name: s2}, {name: a3}, {name: b2}, {name: s1}]}
  owners:
    a Apply v1: {'f:spec': {'f:items': {'k:{"name":"a1"}': {.: {}, 'f:name': {}}, 'k:{"name":"a2"}': {.: {}, 'f:name': {}}, 'k:{"name":"a3"}': {.: {}, 'f:name': {}}, 'k:{"name":"s1"}': {.: {}, 'f:name': {}}, 'k:{"name":"s2"}': {.: {}, 'f:name': {}}}}}
    b Apply v1: {'f:spec': {'f:items': {'k:{"name":"b1"}': {.: {}, 'f:name': {}}, 'k:{"name":"b2"}': {.: {}, 'f:name': {}}, 'k:{"name":"s1"}': {.: {}, 'f:name': {}}, 'k:{"name":"s2"}': {.: {}, 'f:name': {}}}}}

each item of a set has its own owners:
  steps:
    - {apply: a, spec: {set: [x, a<b], numbers: [10, 2.5]}}
    - {apply: b, spec: {set: [z, x], numbers: [9]}}
    - {apply: a, spec: {set: [a<b], numbers: [10, 2.5]}}
  spec: {numbers: [10, 2.5, 9], set: [z, x, a<b]}
  owners:
    a Apply v1: {'f:spec': {'f:numbers': {'v:10': {}, 'v:2.5': {}}, 'f:set': {'v:"a\u003cb"': {}}}}
    b Apply v1: {'f:spec': {'f:numbers': {'v:9': {}}, 'f:set': {'v:"x"': {}, 'v:"z"': {}}}}

a key that is left out takes its default:
  steps:
    - {apply: a, spec: {ports: [{port: 53}, {port: 53, protocol: UDP}]}}
    - {apply: b, spec: {ports: [{port: 53, protocol: TCP, a: x}]}}
  spec: {ports: [{a: x, port: 53, protocol: TCP}, {port: 53, protocol: UDP}]}
  owners:
    a Apply v1: {'f:spec': {'f:ports': {'k:{"port":53,"protocol":"TCP"}': {.: {}, 'f:port': {}}, 'k:{"port":53,"protocol":"UDP"}': {.: {}, 'f:port': {}, 'f:protocol': {}}}}}
    b Apply v1: {'f:spec': {'f:ports': {'k:{"port":53,"protocol":"TCP"}': {.: {}, 'f:a': {}, 'f:port': {}, 'f:protocol': {}}}}}

an empty list claims nothing and removes nothing:
  steps:
    - {apply: a, spec: {set: [x]}}
    - {apply: b, spec: {set: [], text: x}}
  spec: {set: [x], text: x}
  owners:
    a Apply v1: {'f:spec': {'f:set': {'v:"x"': {}}}}
    b Apply v1: {'f:spec': {'f:text': {}}}

duplicates are refused in a request:
  steps:
    - apply: a
      spec: {ports: [{port: 53}, {port: 53, protocol: TCP}]}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.ports: duplicate entries for key [port=53,protocol="TCP"]
    - apply: a
      spec: {set: [x, x]}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.set: duplicate entries for key [="x"]
    - {apply: a, spec: {set: [x]}}
  spec: {set: [x]}
  owners:
    a Apply v1: {'f:spec': {'f:set': {'v:"x"': {}}}}
