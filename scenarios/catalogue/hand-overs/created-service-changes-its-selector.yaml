description: A Service that began with `create` selects by the new label alone after its selector changes.
source: https://github.com/kubernetes/kubernetes/issues/36509
why: >-
  With no record of the old label, a patch adds the new one beside it, and the Service matches no Pod. Server-side
  apply conflicts.
remedy: Create with `--save-config`, or apply from the start.
tags: [hand-overs]
steps:
  - create:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: web}, ports: [{port: 80}]}
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {role: web}, ports: [{port: 80}]}
  - assert:
      object: service/web
      fields:
        spec.selector: {role: web}
