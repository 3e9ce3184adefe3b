description: Applying a Secret leaves no copy of its values in the last-applied annotation.
source: https://github.com/kubernetes/kubernetes/issues/23564
why: Client-side apply keeps the whole manifest there, and programs that hide a Secret's data show its annotations.
remedy: Apply Secrets server-side.
tags: [secrets]
steps:
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: sample}}
  - assert:
      object: secret/login
      fields:
        data.password: c2FtcGxl
  - assert:
      object: secret/login
      absent:
        - metadata.annotations["kubectl.kubernetes.io/last-applied-configuration"]
      never: true
