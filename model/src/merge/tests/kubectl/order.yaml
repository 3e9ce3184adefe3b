# `patch` is what kubectl 1.34.3 sent, if it could make one, and `result` what kube-apiserver 1.34.3 made of it.
# Each is a pod spec with the object's finalizers beside its fields, less images and constant defaults.

a new order alone is sent as a directive:
  last: {containers: [{name: c}, {name: d}]}
  live: {containers: [{name: c}, {name: d}]}
  applied: {containers: [{name: d}, {name: c}]}
  patch: {$setElementOrder/containers: [{name: d}, {name: c}]}
  result: {containers: [{name: d}, {name: c}]}

items that only the live object has keep their place:
  last: {containers: [{name: c}, {name: d}]}
  live: {containers: [{name: x}, {name: c}, {name: z}, {name: d}]}
  applied: {containers: [{name: new}, {name: d}, {name: c}]}
  patch: {$setElementOrder/containers: [{name: new}, {name: d}, {name: c}], containers: [{name: new}]}
  result: {containers: [{name: new}, {name: x}, {name: z}, {name: d}, {name: c}]}

an item that takes a deleted one's room follows the live ones:
  last: {containers: [{name: c}]}
  live: {containers: [{name: c}, {name: x}]}
  applied: {containers: [{name: new}]}
  patch: {$setElementOrder/containers: [{name: new}], containers: [{name: new}, {$patch: delete, name: c}]}
  result: {containers: [{name: x}, {name: new}]}
