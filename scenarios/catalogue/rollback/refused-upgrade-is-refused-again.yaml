description: An upgrade that the server refused fails again when it is run again.
source: https://github.com/helm/helm/issues/3105
why: A tool that records the failed manifests as applied finds no difference the second time, and reports success.
remedy: Record manifests only once they are applied, or compare with the live object.
tags: [rollback]
level: core
steps:
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: web}, ports: [{port: 80}]}
  - apply: &invalid
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: web}, ports: [{port: 70000}]}
    expect: {error: "70000"}
  - apply: *invalid
    expect: {error: "70000"}
