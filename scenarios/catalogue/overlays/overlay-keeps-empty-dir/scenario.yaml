description: "A patch about something else leaves `emptyDir: {}` in the base."
source: https://github.com/kubernetes-sigs/kustomize/issues/2734
why: kustomize 3.8.0 dropped empty maps from every object that it patched.
remedy: Use a current kustomize.
tags: [overlays, volumes]
steps:
  - render: "."
  - assert:
      object: deployment/web
      fields:
        spec.replicas: 3
        spec.template.spec.volumes: [{name: cache, emptyDir: {}}]
