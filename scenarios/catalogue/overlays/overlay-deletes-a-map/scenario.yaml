description: "`$patch: delete` on valueFrom removes the field."
source: https://github.com/kubernetes-sigs/kustomize/issues/2644
why: The server's own strategic merge, which old kustomize used, leaves an empty map in its place.
remedy: "Write `valueFrom: null`."
tags: [overlays, removal]
steps:
  - render: "."
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].env: [{name: WHERE, value: here}]
