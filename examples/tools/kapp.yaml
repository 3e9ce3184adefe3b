name: kapp
description: kapp deploy with its default rules. It does not wait, since no Pod ever runs where scenarios are played.
version: [kapp, version]
apply:
  - kapp
  - deploy
  - --app={release}
  - --namespace={namespace}
  - --file={file}
  - --yes
  - --tty
  - --wait=false
  - --logs=false
  - --dangerous-allow-empty-list-of-resources
capabilities: [prune]
outcomes:
  created: ': create \S+/'
  changed: ': update \S+/'
  summary:
    unchanged: '^Succeeded$'
timeout: 60s
