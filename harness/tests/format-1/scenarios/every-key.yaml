format: 1
description: Uses every step and assertion of format 1.
source: https://example.com/report
why: A later version might drop or rename a key.
remedy: Keep reading format 1.
tags: [compatibility]
kubernetes: "1.34"
quirks: []
requires: []
steps:
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: other}, data: {a: one}}
  - replace: {apiVersion: v1, kind: ConfigMap, metadata: {name: other}, data: {a: two}}
    expect: changed
  - patch: {object: configmap/other, merge: {data: {b: merge}}}
  - patch: {object: configmap/other, json: [{op: add, path: /data/c, value: json}]}
  - patch: {object: configmap/other, strategic: {data: {d: strategic}}}
  - patch: {object: configmap/other, apply: {data: {a: apply}}, manager: team, force: true}
  - assert:
      object: configmap/other
      fields: {data: {a: apply, b: merge, c: json, d: strategic}}
      owners: {data.a: [team]}
  - delete: configmap/other
  - assert: {object: configmap/other, gone: true}
  - render: overlay
  - assert: {object: deployment/web, rendered: true, fields: {"spec.template.spec.containers[0].image": "web:2"}}
  - apply: rendered
    release: main
    expect: {deployment/web: created}
    reports: created
  - patch: {object: deployment.v1.apps/web, merge: {spec: {replicas: 5}}, manager: autoscaler, subresource: scale}
  - apply: overlay/web.yaml
    by: server-side
    expect: [changed, {warning: never}, {error: never}]
  - assert:
      - object: deploy/web
        present: ['metadata.labels["example.com/tier"]']
        absent: ["spec.template.spec.containers[name=web].args"]
        count: {spec.template.spec.containers: 1}
        matches: {spec: {replicas: 5, template: {spec: {containers: [{name: web, image: "web:1"}]}}}}
