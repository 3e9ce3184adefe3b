description: A volume whose mountPath changes is mounted at the new path alone.
why: The path is the merge key, so the edit is a deletion and an addition; a two-way merge only adds.
remedy: Merge three ways, or apply server-side.
tags: [lists, volumes]
level: core
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - {name: web, image: example.com/web:1, volumeMounts: [{name: files, mountPath: /old}]}
            volumes: [{name: files, emptyDir: {}}]
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - {name: web, image: example.com/web:1, volumeMounts: [{name: files, mountPath: /new}]}
            volumes: [{name: files, emptyDir: {}}]
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].volumeMounts: [{name: files, mountPath: /new}]
