description: When the cluster lacks one object's kind, the apply fails, and the other objects still arrive.
source: https://github.com/kubernetes/kubernetes/pull/89848
why: The tool looks up every kind before its first write, and gives up if one is missing.
remedy: Treat an unknown kind as the failure of that object alone.
tags: [ordering, crds]
steps:
  - apply:
      - {apiVersion: monitoring.example.com/v1, kind: Monitor, metadata: {name: web}}
      - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
    expect: {error: Monitor}
  - assert:
      object: service/web
      gone: false
