description: A volume of a workload that began with `create` can change from a ConfigMap to a projection.
source: https://github.com/kubernetes/kubernetes/issues/112014
why: Nothing records the old source as the tool's, so it stays beside the new one.
remedy: Give the volume a new name when its source changes.
tags: [hand-overs, unions, volumes]
steps:
  - create:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: example.com/web:1}]
            volumes: [{name: config, configMap: {name: settings}}]
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: example.com/web:1}]
            volumes: [{name: config, projected: {sources: [{configMap: {name: settings}}]}}]
  - assert:
      object: deployment/web
      present:
        - spec.template.spec.volumes[name=config].projected
      absent:
        - spec.template.spec.volumes[name=config].configMap
