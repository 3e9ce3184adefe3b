description: An overlay that adds one variable to an apps/v1 Deployment keeps the rest of its container.
why: A renderer that does not know a list's merge key replaces the list whole.
remedy: Take merge keys from the kind's schema.
tags: [founding, control, overlays]
steps:
  - render: apps/overlay
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].image: example.com/web:v1.8.128
        spec.template.spec.containers[name=web].imagePullPolicy: Always
        spec.template.spec.containers[name=web].env[name=FOO].value: BAR
        spec.template.spec.containers[name=web].env[name=STAGE].value: test
  - apply: rendered
    expect: created
  - assert:
      object: deployment/web
      count:
        spec.template.spec.containers[name=web].env: 2
