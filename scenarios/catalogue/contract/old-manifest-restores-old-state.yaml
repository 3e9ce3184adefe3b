description: Applying the previous manifest undoes both what the newer one changed and what it added.
why: A merge that only adds keeps what the newer manifest brought.
remedy: Remember what was applied last, and remove what has left it.
tags: [contract, removal]
level: core
steps:
  - apply: &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: slow, trial: enabled}}
  - apply: *settings
  - assert:
      object: configmap/settings
      fields:
        data: {mode: fast}
