description: Removing one of two equal env entries leaves the other.
source: https://github.com/kubernetes/kubernetes/issues/58477
why: A strategic merge patch deletes by merge key, so it removes every entry of that name; server-side apply refuses the duplicate outright.
remedy: Apply the corrected manifest a second time, and keep env names unique.
tags: [founding, lists]
steps:
  - create: once.yaml
  - apply: twice.yaml
  - apply: mended.yaml
  - assert:
      object: statefulset/sleeper
      fields:
        metadata.labels.env: mended
        spec.template.spec.containers[name=main].env:
          - {name: key-1, value: "1"}
