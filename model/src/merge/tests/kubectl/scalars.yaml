# `patch` is what kubectl 1.34.3 sent, if it could make one, and `result` what kube-apiserver 1.34.3 made of it.
# Each is a pod spec with the object's finalizers beside its fields, less images and constant defaults.

finalizers are added and deleted one by one:
  last: {containers: [{name: c}], finalizers: [a.b/x, a.b/y]}
  live: {containers: [{name: c}], finalizers: [a.b/w, a.b/x, a.b/y]}
  applied: {containers: [{name: c}], finalizers: [a.b/z, a.b/x]}
  patch: {$deleteFromPrimitiveList/finalizers: [a.b/y], $setElementOrder/finalizers: [a.b/z, a.b/x], finalizers: [a.b/z]}
  result: {containers: [{name: c}], finalizers: [a.b/z, a.b/w, a.b/x]}

unsorted finalizers are never unchanged:
  last: {containers: [{name: c}], finalizers: [a.b/y, a.b/x]}
  live: {containers: [{name: c}], finalizers: [a.b/y, a.b/x]}
  applied: {containers: [{name: c}], finalizers: [a.b/y, a.b/x]}
  patch: {$setElementOrder/finalizers: [a.b/y, a.b/x]}
  result: {containers: [{name: c}], finalizers: [a.b/y, a.b/x]}
