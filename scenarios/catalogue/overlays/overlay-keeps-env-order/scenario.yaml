description: A variable that an overlay makes refer to an earlier one stays after it.
source: https://github.com/kubernetes-sigs/kustomize/issues/3157
why: kustomize moves patched items to the front, so `$(HOST)` no longer expands.
remedy: List the earlier variable in the patch too, or use a JSON patch.
tags: [overlays, order]
steps:
  - render: "."
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].env: [{name: HOST, value: db}, {name: URL, value: http://$(HOST)}]
