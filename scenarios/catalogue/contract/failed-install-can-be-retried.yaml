description: After a first apply that was refused, the corrected manifest applies.
source: https://github.com/helm/helm/pull/7653
why: A tool that keeps a history may find no good release to upgrade from.
remedy: Treat a release that never succeeded as one to install.
tags: [contract]
level: core
steps:
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: web}, ports: [{port: 70000}]}
    expect: {error: "70000"}
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: web}, ports: [{port: 80}]}
    expect: created
