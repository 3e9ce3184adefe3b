description: Dropping the second copy of a finalizer leaves the first.
why: A strategic merge patch deletes every copy of a value, and server-side apply refuses the repeat.
remedy: Apply the corrected manifest a second time.
tags: [lists, found-by-hunt]
steps:
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, finalizers: [example.com/keep, example.com/keep]}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, finalizers: [example.com/keep]}}
  - assert:
      object: configmap/settings
      fields:
        metadata.finalizers: [example.com/keep]
