limit: Nothing stands in the way; the key must still be read.
requires: [prune]
steps:
  - apply: overlay/web.yaml
    reports: {deployment/web: created}
  - assert: {object: deployment/web, gone: false}
