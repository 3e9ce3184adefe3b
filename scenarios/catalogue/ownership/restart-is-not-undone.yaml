description: Applying the same manifest after `kubectl rollout restart` starts no second rollout.
why: A tool that removes the restart annotation changes the pod template again.
remedy: Leave fields alone that no manifest ever had.
tags: [ownership]
steps:
  - apply: &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: example.com/web:1}]}
  - patch:
      object: deployment/web
      manager: kubectl-rollout
      merge:
        spec:
          template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: "2024-01-01T00:00:00Z"}}}
  - apply: *web
  - assert:
      object: deployment/web
      present:
        - spec.template.metadata.annotations["kubectl.kubernetes.io/restartedAt"]
