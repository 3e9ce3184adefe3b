description: A ClusterIP Service can become an ExternalName one, and gives up its address.
source: https://github.com/pulumi/pulumi-kubernetes/issues/198
why: >-
  The address that the server gave it is in no manifest, and an ExternalName Service may not have one. Old servers
  leave clearing it to the client.
remedy: 'Send `clusterIP: ""` with the new type.'
tags: [unions]
steps:
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80}]}
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: ExternalName, externalName: web.example.com, ports: [{port: 80}]}
  - assert:
      object: service/web
      fields:
        spec.externalName: web.example.com
      absent:
        - spec.clusterIP
