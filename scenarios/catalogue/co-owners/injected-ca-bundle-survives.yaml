description: Changing a webhook keeps the CA bundle that was injected into it.
source: https://github.com/kubevirt/cluster-network-addons-operator/pull/382
why: A tool that writes the list of webhooks whole erases the bundle, and the server no longer trusts the webhook.
remedy: Merge webhooks by name, and leave caBundle out of the manifest.
tags: [co-owners, webhooks]
level: core
steps:
  - apply:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: reapply-checks}
      webhooks:
        - name: check.example.com
          admissionReviewVersions: [v1]
          sideEffects: None
          clientConfig: {url: "https://127.0.0.1:19443/check"}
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
          clientConfig: {url: "https://127.0.0.1:19443/check"}
          timeoutSeconds: 5
  - assert:
      object: validatingwebhookconfiguration/reapply-checks
      fields:
        webhooks[0].timeoutSeconds: 5
        webhooks[0].clientConfig.caBundle: c2FtcGxl
