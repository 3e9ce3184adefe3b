# `patch` is what kubectl 1.34.3 sent, if it could make one, and `result` what kube-apiserver 1.34.3 made of it.
# Each is a pod spec with the object's finalizers beside its fields, less images and constant defaults.

a duplicate of a live name is folded into it:
  last: {containers: [{name: c, env: [{name: A, value: x}]}]}
  live: {containers: [{name: c, env: [{name: A, value: x}]}]}
  applied: {containers: [{name: c, env: [{name: A, value: x}, {name: A, value: x}]}]}
  patch: {$setElementOrder/containers: [{name: c}], containers: [{$setElementOrder/env: [{name: A}, {name: A}], env: [{name: A, value: x}], name: c}]}
  result: {containers: [{name: c, env: [{name: A, value: x}]}]}

dropping one of two duplicates deletes the name:
  last: {containers: [{name: c, env: [{name: A, value: x}, {name: A, value: x}]}]}
  live: {containers: [{name: c, env: [{name: A, value: x}]}]}
  applied: {containers: [{name: c, env: [{name: A, value: x}]}]}
  patch: {$setElementOrder/containers: [{name: c}], containers: [{$setElementOrder/env: [{name: A}], env: [{$patch: delete, name: A}], name: c}]}
  result: {containers: [{name: c}]}

duplicates are paired from the last:
  last: {containers: [{name: c, env: [{name: A, value: x}, {name: A, value: z}]}]}
  live: {containers: [{name: c, env: [{name: A, value: x}, {name: A, value: z}]}]}
  applied: {containers: [{name: c, env: [{name: A, value: z}]}]}
  patch: {$setElementOrder/containers: [{name: c}], containers: [{$setElementOrder/env: [{name: A}], env: [{$patch: delete, name: A}], name: c}]}
  result: {containers: [{name: c}]}

duplicates with a changed item between them break the order:
  last: {containers: [{name: c, env: [{name: A, value: x}, {name: B, value: x}, {name: A, value: x}]}]}
  live: {containers: [{name: c, env: [{name: A, value: x}, {name: B, value: x}, {name: A, value: x}]}]}
  applied: {containers: [{name: c, env: [{name: A, value: z}, {name: B, value: z}, {name: A, value: w}]}]}
  patch: {$setElementOrder/containers: [{name: c}], containers: [{$setElementOrder/env: [{name: A}, {name: B}, {name: A}], env: [{name: A, value: w}, {name: A, value: z}, {name: B, value: z}], name: c}]}
  refused: "The order in patch list:\n[map[name:A value:w] map[name:A value:z] map[name:B value:z]]\n doesn't match $setElementOrder list:\n[map[name:A] map[name:B] map[name:A]]\n"

a port for a second protocol overwrites the first:
  last: {containers: [{name: c, ports: [{containerPort: 53, protocol: TCP}]}]}
  live: {containers: [{name: c, ports: [{containerPort: 53, protocol: TCP}]}]}
  applied: {containers: [{name: c, ports: [{containerPort: 53, protocol: TCP}, {containerPort: 53, protocol: UDP}]}]}
  patch: {$setElementOrder/containers: [{name: c}], containers: [{$setElementOrder/ports: [{containerPort: 53}, {containerPort: 53}], name: c, ports: [{containerPort: 53, protocol: UDP}, {containerPort: 53, protocol: TCP}]}]}
  result: {containers: [{name: c, ports: [{containerPort: 53, protocol: TCP}]}]}
