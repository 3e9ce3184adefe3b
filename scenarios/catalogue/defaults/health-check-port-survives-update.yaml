description: A LoadBalancer Service with local traffic can be updated without naming its allocated health check port.
source: https://github.com/banzaicloud/koperator/issues/546
why: A tool that replaces the object sends no healthCheckNodePort, and old servers refuse that as a change.
remedy: Patch, or copy the allocated values into the replacement.
tags: [defaults, ports]
steps:
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        type: LoadBalancer
        externalTrafficPolicy: Local
        selector: {app: web}
        ports: [{port: 80, targetPort: 8080}]
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        type: LoadBalancer
        externalTrafficPolicy: Local
        selector: {app: web}
        ports: [{port: 80, targetPort: 9090}]
  - assert:
      object: service/web
      fields:
        spec.ports[port=80].targetPort: 9090
      present:
        - spec.healthCheckNodePort
