description: "`$patch: delete` removes one container, and no directive is left in the output."
why: A plain deep merge treats the directive as data.
remedy: Use a strategic merge.
tags: [overlays]
steps:
  - render: "."
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers: [{name: web, image: example.com/web:1}]
