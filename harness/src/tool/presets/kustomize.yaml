name: kustomize
description: kustomize build, then kubectl apply
version: [kustomize, version]
render: [kustomize, build, "{dir}"]
apply: [kubectl, apply, --filename, "{dir}"]
outcomes:
  created: '^\S+/\S+ created$'
  changed: '^\S+/\S+ configured$'
  unchanged: '^\S+/\S+ unchanged$'
timeout: 60s
