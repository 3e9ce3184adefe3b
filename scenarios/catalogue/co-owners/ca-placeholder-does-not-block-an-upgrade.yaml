description: >-
  A webhook written with the placeholder `caBundle: Cg==` can be changed after the real bundle was injected, and keeps
  it.
source: https://github.com/chaos-mesh/chaos-mesh/issues/4822
why: >-
  The placeholder is a value like any other. It conflicts with the injector under server-side apply, and otherwise
  overwrites the bundle.
remedy: Leave caBundle out of the manifest.
tags: [co-owners, webhooks]
steps:
  - apply:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: reapply-checks}
      webhooks:
        - name: check.example.com
          admissionReviewVersions: [v1]
          sideEffects: None
          clientConfig: {url: "https://127.0.0.1:19443/check", caBundle: Cg==}
  - patch:
      object: validatingwebhookconfiguration/reapply-checks
      manager: cainjector
      json: [{op: add, path: /webhooks/0/clientConfig/caBundle, value: c2FtcGxl}]
  - apply:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: reapply-checks}
      webhooks:
        - name: check.example.com
          admissionReviewVersions: [v1]
          sideEffects: None
          clientConfig: {url: "https://127.0.0.1:19443/check", caBundle: Cg==}
          timeoutSeconds: 5
  - assert:
      object: validatingwebhookconfiguration/reapply-checks
      fields:
        webhooks[0].timeoutSeconds: 5
        webhooks[0].clientConfig.caBundle: c2FtcGxl
