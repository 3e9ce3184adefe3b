description: A volume mount that leaves the manifest goes, and the other stays.
source: https://github.com/kubernetes/kubernetes/issues/36024
why: >-
  Mounts are keyed by mountPath. A client that believes the key is name sends a deletion that the server cannot match.
remedy: Take merge keys from the server's own schema.
tags: [removal, volumes]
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
              - name: web
                image: example.com/web:1
                volumeMounts: [{name: cache, mountPath: /cache}, {name: scratch, mountPath: /scratch}]
            volumes: [{name: cache, emptyDir: {}}, {name: scratch, emptyDir: {}}]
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
              - {name: web, image: example.com/web:1, volumeMounts: [{name: cache, mountPath: /cache}]}
            volumes: [{name: cache, emptyDir: {}}, {name: scratch, emptyDir: {}}]
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].volumeMounts: [{name: cache, mountPath: /cache}]
