description: An overlay's patch and image tag reach the cluster, with the rest of the base.
why: A renderer that replaces lists loses the base's variables.
remedy: Merge lists by their keys.
tags: [overlays]
steps:
  - render: "."
  - apply: rendered
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].image: example.com/web:2
        spec.template.spec.containers[name=web].env[name=MODE].value: fast
        spec.template.spec.containers[name=web].env[name=STAGE].value: live
