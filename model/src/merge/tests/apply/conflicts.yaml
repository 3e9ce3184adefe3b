# `refused`, `spec` and `owners` are what kube-apiserver 1.34.3 answered.

one conflict:
  steps:
    - {apply: a, spec: {text: x}}
    - apply: b
      spec: {text: z}
      refused: |-
        Apply failed with 1 conflict: conflict with "a": .spec.text
  spec: {text: x}
  owners:
    a Apply v1: {'f:spec': {'f:text': {}}}

conflicts are grouped by manager, with the shallowest paths first:
  steps:
    - {update: u, spec: {struct: {a: x}, text: x}}
    - {apply: a, spec: {ports: [{port: 80, protocol: TCP, a: x}], number: 1}}
    - apply: b
      spec: {ports: [{port: 80, a: z}], number: 2, struct: {a: z}, text: z}
      refused: "Apply failed with 4 conflicts: conflicts with \"a\":\n- .spec.number\n- .spec.ports[port=80,protocol=\"TCP\"].a\nconflicts with \"u\" using merge.example.com/v1:\n- .spec.text\n- .spec.struct.a"
  spec: {number: 1, ports: [{a: x, port: 80, protocol: TCP}], struct: {a: x}, text: x}
  owners:
    a Apply v1: {'f:spec': {'f:number': {}, 'f:ports': {'k:{"port":80,"protocol":"TCP"}': {.: {}, 'f:a': {}, 'f:port': {}, 'f:protocol': {}}}}}
    u Update v1: {'f:spec': {.: {}, 'f:struct': {.: {}, 'f:a': {}}, 'f:text': {}}}

force takes the field from every owner:
  steps:
    - {apply: a, spec: {text: x, number: 1}}
    - {apply: b, spec: {text: x}}
    - {apply: c, force: true, spec: {text: z}}
  spec: {number: 1, text: z}
  owners:
    a Apply v1: {'f:spec': {'f:number': {}}}
    c Apply v1: {'f:spec': {'f:text': {}}}

an update never conflicts:
  steps:
    - {apply: a, spec: {text: x, number: 1}}
    - {update: b, spec: {text: z, number: 1}}
  spec: {number: 1, text: z}
  owners:
    a Apply v1: {'f:spec': {'f:number': {}}}
    b Update v1: {'f:spec': {'f:text': {}}}

a manager conflicts with its own update:
  steps:
    - {update: a, spec: {text: x}}
    - apply: a
      spec: {text: z}
      refused: |-
        Apply failed with 1 conflict: conflict with "a" using merge.example.com/v1: .spec.text
  spec: {text: x}
  owners:
    a Update v1: {'f:spec': {.: {}, 'f:text': {}}}
