description: A webhook can be changed after the platform has added a term to its namespaceSelector.
source: https://github.com/aws-observability/helm-charts/pull/350
why: >-
  A selector has one owner as a whole, so the platform's addition takes all of it, and server-side apply then
  conflicts.
remedy: Write the platform's term into the manifest, or turn its enforcer off for this webhook.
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
          clientConfig: {url: "https://127.0.0.1:19443/check"}
          namespaceSelector: {matchLabels: {checked: always}}
  - patch:
      object: validatingwebhookconfiguration/reapply-checks
      manager: admissionsenforcer
      json:
        - op: add
          path: /webhooks/0/namespaceSelector/matchExpressions
          value: [{key: control-plane, operator: DoesNotExist}]
  - apply:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: reapply-checks}
      webhooks:
        - name: check.example.com
          admissionReviewVersions: [v1]
          sideEffects: None
          clientConfig: {url: "https://127.0.0.1:19443/check"}
          namespaceSelector: {matchLabels: {checked: always}}
          timeoutSeconds: 5
  - assert:
      object: validatingwebhookconfiguration/reapply-checks
      fields:
        webhooks[0].timeoutSeconds: 5
        webhooks[0].namespaceSelector.matchLabels: {checked: always}
