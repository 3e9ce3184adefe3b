description: An Ingress that had no tls section can gain one.
source: https://github.com/sl1pm4t/terraform-provider-kubernetes/issues/31
why: A JSON patch that says `replace` fails where the live object has no such field.
remedy: Use `add`, or send a merge patch.
tags: [contract]
level: core
steps:
  - apply:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        defaultBackend: &backend {service: {name: web, port: {number: 80}}}
  - apply:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        defaultBackend: *backend
        tls: [{hosts: [web.example.com], secretName: serving-cert}]
  - assert:
      object: ingress/web
      fields:
        spec.tls: [{hosts: [web.example.com], secretName: serving-cert}]
