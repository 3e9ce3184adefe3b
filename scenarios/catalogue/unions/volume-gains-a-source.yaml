description: A volume first written with a name alone can become a ConfigMap volume.
why: The server defaulted it to emptyDir. Server-side apply keeps that, and a volume may have one source.
remedy: "Write `emptyDir: {}` out and apply that first, or rename the volume."
tags: [unions, defaults, volumes]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}], volumes: [{name: files}]}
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
              - {name: web, image: example.com/web:1}
            volumes: [{name: files, configMap: {name: settings}}]
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.volumes[name=files].configMap.name: settings
      absent:
        - spec.template.spec.volumes[name=files].emptyDir
