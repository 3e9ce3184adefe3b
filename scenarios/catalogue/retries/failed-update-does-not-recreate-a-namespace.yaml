description: While every update of a Namespace meets a conflict, the apply fails and the Namespace stays.
source: https://github.com/fabric8-services/fabric8-tenant/issues/724
why: The tool falls back on deleting and creating what it cannot update, and so empties the Namespace.
remedy: Wait and try again. Never recreate a Namespace.
tags: [retries]
steps:
  - apply: {apiVersion: v1, kind: Namespace, metadata: {name: tenant, labels: {plan: small}}}
  - fault: {answer: 409, object: namespace/tenant, verbs: [update, patch], times: 1000000}
  - apply: {apiVersion: v1, kind: Namespace, metadata: {name: tenant, labels: {plan: large}}}
    expect: error
  - assert:
      object: namespace/tenant
      absent: [metadata.deletionTimestamp]
