description: A targetPort arrives as a number where it is one, and as a name where it is one.
source: https://github.com/openshift/openshift-restclient-python/issues/53
why: >-
  The old schema calls the field a string, so a tool that follows it sends "8443", which the server takes for an
  invalid name.
remedy: Send a field that takes an integer or a string as it was written.
tags: [contract, ports]
level: core
steps:
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{name: http, port: 80, targetPort: http}, {name: https, port: 443, targetPort: 8443}]}
  - assert:
      object: service/web
      fields:
        spec.ports[name=http].targetPort: http
        spec.ports[name=https].targetPort: 8443
