description: One volume can be mounted at a second path.
source: https://github.com/metacontroller/metacontroller/pull/661
why: A tool that guesses `name` as the key of volumeMounts folds the two mounts into one.
remedy: Key mounts by mountPath.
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
              - {name: web, image: example.com/web:1, volumeMounts: [{name: files, mountPath: /cache}]}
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
              - name: web
                image: example.com/web:1
                volumeMounts: [{name: files, mountPath: /cache}, {name: files, mountPath: /tmp}]
            volumes: [{name: files, emptyDir: {}}]
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].volumeMounts:
          - {name: files, mountPath: /cache}
          - {name: files, mountPath: /tmp}
