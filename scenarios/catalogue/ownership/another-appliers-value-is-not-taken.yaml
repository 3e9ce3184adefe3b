description: A manifest that starts to set a field which another applier owns does not overwrite it in silence.
why: Client-side apply knows no owners, and a tool that always forces conflicts ignores them.
remedy: Apply server-side, and force only against managers that you mean to replace.
tags: [ownership]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - patch:
      object: configmap/settings
      manager: other-team
      apply: {data: {quota: small}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast, quota: large}}
    expect: [error, {warning: other-team}]
