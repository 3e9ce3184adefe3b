# `refused`, `spec` and `owners` are what kube-apiserver 1.34.3 answered.

values of the wrong type are refused:
  steps:
    - apply: a
      spec: {text: 1}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.text: expected string, got &value.valueUnstructured{Value:1}
    - apply: a
      spec: {text: {a: [null, 12345678.5]}}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.text: expected string, got &value.valueUnstructured{Value:map[string]interface {}{"a":[]interface {}{interface {}(nil), 1.23456785e+07}}}
    - apply: a
      spec: {number: x}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.number: expected numeric (int or float), got string
    - apply: a
      spec: {flag: x}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.flag: expected boolean, got &{x}
    - apply: a
      spec: {map: [x]}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.map: expected map, got &{[x]}
    - apply: a
      spec: {list: {a: x}}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.list: expected list, got &{map[a:x]}
    - apply: a
      spec: {list: [1, x, true]}
      refused: "failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): errors:\n  .spec.list[0]: expected string, got &value.valueUnstructured{Value:1}\n  .spec.list[2]: expected string, got &value.valueUnstructured{Value:true}"
    - {apply: a, spec: {text: x}}
  spec: {text: x}
  owners:
    a Apply v1: {'f:spec': {'f:text': {}}}

items that cannot be identified are refused:
  steps:
    - apply: a
      spec: {items: [{a: x}]}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.items: element 0: associative list with keys has an element that omits all key fields ["name"] (and doesn't have default values for any key fields)
    - apply: a
      spec: {items: [null]}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.items: element 0: associative list with keys may not have a null element
    - apply: a
      spec: {items: [x]}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.items: element 0: associative list with keys may not have non-map elements
    - apply: a
      spec: {set: [{}]}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.set: element 0: associative list without keys has an element that's a map type
    - apply: a
      spec: {set: [[]]}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.set: element 0: not supported: associative list with lists as elements
    - apply: a
      spec: {set: [null]}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.set: element 0: associative list without keys has an element that's an explicit null
    - apply: a
      spec: {items: [{name: one, other: x}]}
      refused: |-
        failed to create typed patch object (/thing; merge.example.com/v1, Kind=Thing): .spec.items[name="one"].other: field not declared in schema
    - {apply: a, spec: {text: x}}
  spec: {text: x}
  owners:
    a Apply v1: {'f:spec': {'f:text': {}}}
