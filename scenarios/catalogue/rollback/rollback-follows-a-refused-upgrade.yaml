description: After an upgrade that dropped one object and was refused another, the first manifests apply again.
source: https://github.com/helm/helm/issues/10219
why: The failed revision says that the dropped object is gone, while the cluster still has it.
remedy: Work from the live objects, and not from what a failed revision meant to do.
tags: [rollback]
level: core
steps:
  - apply: &first
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
      - apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec: {selector: {app: web}, ports: [{port: 80}]}
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: web}, ports: [{port: 70000}]}
    expect: {error: "70000"}
  - apply: *first
  - assert:
      - object: configmap/settings
        fields:
          data.mode: fast
      - object: service/web
        fields:
          spec.ports[0].port: 80
