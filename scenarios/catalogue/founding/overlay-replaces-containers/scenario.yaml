description: An overlay that adds one variable keeps the base's image, pull policy and other variables, whatever the apiVersion.
source: https://github.com/kubernetes-sigs/kustomize/issues/3091
why: Since 3.8.3 kustomize has no schema for an extensions/v1beta1 Deployment, so it replaces the containers list whole.
remedy: Move the base and the patch to apps/v1.
tags: [founding, overlays]
steps:
  - render: extensions/overlay
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.containers[name=web].image: example.com/web:v1.8.128
        spec.template.spec.containers[name=web].imagePullPolicy: Always
        spec.template.spec.containers[name=web].env[name=FOO].value: BAR
        spec.template.spec.containers[name=web].env[name=STAGE].value: test
