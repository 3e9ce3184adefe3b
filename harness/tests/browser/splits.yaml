description: Only one tool undoes an edit.
source: https://example.com/report?a=1&b="2"
tags: [plain]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: one}}
  - patch: {object: configmap/settings, merge: {data: {a: two}}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: one}}
    expect: changed
