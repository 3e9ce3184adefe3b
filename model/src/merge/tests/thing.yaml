# The schema of `spec` in the kind that the tests write: every sort of list and map.
type: object
properties:
  text: {type: string}
  number: {type: integer}
  flag: {type: boolean}
  either: {x-kubernetes-int-or-string: true}
  free: {x-kubernetes-preserve-unknown-fields: true}
  open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: string}}}
  struct:
    type: object
    nullable: true
    properties:
      a: {type: string}
      b: {type: string, nullable: true}
      inner: {type: object, nullable: true, properties: {a: {type: string}, b: {type: string}}}
  atomicStruct: {type: object, x-kubernetes-map-type: atomic, properties: {a: {type: string}, b: {type: string}}}
  map: {type: object, nullable: true, additionalProperties: {type: string}}
  atomicMap: {type: object, x-kubernetes-map-type: atomic, additionalProperties: {type: string}}
  structs: {type: object, additionalProperties: {type: object, properties: {a: {type: string}, b: {type: string}}}}
  list: {type: array, items: {type: string}}
  set: {type: array, nullable: true, x-kubernetes-list-type: set, items: {type: string}}
  numbers: {type: array, x-kubernetes-list-type: set, items: {type: number}}
  items:
    type: array
    nullable: true
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [name]
    items:
      type: object
      required: [name]
      properties:
        name: {type: string}
        a: {type: string}
        b: {type: string}
        set: {type: array, nullable: true, x-kubernetes-list-type: set, items: {type: string}}
  ports:
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [protocol, port]
    items:
      type: object
      required: [port]
      properties:
        port: {type: integer}
        protocol: {type: string, default: TCP}
        a: {type: string}
