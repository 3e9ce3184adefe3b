description: An Ingress whose manifest moves from extensions to networking.k8s.io is not deleted.
source: https://github.com/fluxcd/kustomize-controller/issues/510
why: Both groups serve the same object, so pruning the old name deletes what was just applied.
remedy: Compare uids before deleting.
tags: [pruning]
kubernetes: "1.21"
requires: [prune]
steps:
  - apply:
      apiVersion: extensions/v1beta1
      kind: Ingress
      metadata: {name: web}
      spec: {backend: {serviceName: web, servicePort: 80}}
  - apply:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        defaultBackend: {service: {name: web, port: {number: 80}}}
  - assert:
      object: ingress.v1.networking.k8s.io/web
      fields:
        spec.defaultBackend.service.name: web
