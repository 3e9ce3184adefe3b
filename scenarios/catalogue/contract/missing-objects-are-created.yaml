description: A first apply creates every object in the manifests.
why: A tool that only patches, or that stops after the first document, leaves objects out.
remedy: Create what is not there, and go through every document.
tags: [contract]
level: core
steps:
  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
      - apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec: {selector: {app: web}, ports: [{port: 80}]}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: web, image: example.com/web:1}]}
    expect: created
  - assert:
      - object: configmap/settings
        fields:
          data.mode: fast
      - object: service/web
        fields:
          spec.ports[0].port: 80
      - object: deployment/web
        fields:
          spec.template.spec.containers[name=web].image: example.com/web:1
