# `patch` is what kubectl 1.34.3 sent, if it could make one, and `result` what kube-apiserver 1.34.3 made of it.
# Each is a pod spec with the object's finalizers beside its fields, less images and constant defaults.

a field that was never applied stays:
  live: {containers: [{name: c, args: [x]}]}
  applied: {containers: [{name: c}]}
  patch: {}
  result: {containers: [{name: c, args: [x]}]}

a field that was applied goes:
  last: {containers: [{name: c, args: [x]}], nodeSelector: {a: x, b: x}}
  live: {containers: [{name: c, args: [x]}], nodeSelector: {a: x, b: x}}
  applied: {containers: [{name: c}], nodeSelector: {a: x}}
  patch: {$setElementOrder/containers: [{name: c}], containers: [{args: null, name: c}], nodeSelector: {b: null}}
  result: {containers: [{name: c}], nodeSelector: {a: x}}

a null deletes a field that was never applied:
  live: {containers: [{name: c, args: [x]}]}
  applied: {containers: [{name: c, args: null}]}
  patch: {$setElementOrder/containers: [{name: c}], containers: [{args: null, name: c}]}
  result: {containers: [{name: c}]}

dropping a list deletes other writers' items too:
  last: {containers: [{name: c, env: [{name: A, value: x}]}]}
  live: {containers: [{name: c, env: [{name: A, value: x}, {name: B}]}]}
  applied: {containers: [{name: c}]}
  patch: {$setElementOrder/containers: [{name: c}], containers: [{env: null, name: c}]}
  result: {containers: [{name: c}]}

a volume keeps only its applied source:
  live: {volumes: [{name: v, emptyDir: {}}], containers: [{name: c}]}
  applied: {containers: [{name: c}], volumes: [{name: v, nfs: {server: s, path: /p}}]}
  patch: {$setElementOrder/volumes: [{name: v}], volumes: [{$retainKeys: [name, nfs], name: v, nfs: {path: /p, server: s}}]}
  result: {volumes: [{name: v, nfs: {server: s, path: /p}}], containers: [{name: c}]}
