name: kubectl
description: kubectl apply, and the kustomize inside kubectl
version: [kubectl, version, --client]
apply: [kubectl, apply, --filename, "{dir}"]
render: [kubectl, kustomize, "{dir}"]
outcomes:
  created: '^\S+/\S+ created$'
  changed: '^\S+/\S+ configured$'
  unchanged: '^\S+/\S+ unchanged$'
timeout: 60s
