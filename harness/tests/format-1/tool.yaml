format: 1
name: talker
description: Uses every key of format 1. It says that it created the Deployment, and does nothing.
version: [echo, talker 1.0]
setup: [sh, -c, "cp scaffold/word word"]
apply:
  - sh
  - -c
  - 'ls "$@" "$FOLDER/tool.yaml" && echo "{release} {namespace} deployment/web $(cat word)"'
  - sh
  - "{dir}"
  - "{file}"
  - "{work}/scaffold/objects/web.yaml"
  - "{kubeconfig}"
render: [cat, "{dir}/web.yaml"]
env: {FOLDER: "{here}"}
files: {scaffold/word: created}
manifests: scaffold/objects
capabilities: [prune]
outcomes: {created: created$, changed: configured$, unchanged: unchanged$}
timeout: 1m
