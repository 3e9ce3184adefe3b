description: A ConfigMap takes new binaryData.
source: https://github.com/openshift/library-go/pull/520
why: A tool that compares and copies only `data` passes over the change.
remedy: Treat every field of the manifest alike.
tags: [contract]
level: core
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: assets}, binaryData: {logo: AAEC/w==}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: assets}, binaryData: {logo: /wIBAA==}}
  - assert:
      object: configmap/assets
      fields:
        binaryData.logo: /wIBAA==
