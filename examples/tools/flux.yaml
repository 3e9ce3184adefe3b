name: flux
description: Flux's apply engine, driven as kustomize-controller drives it for a Kustomization that prunes
version: [flux-apply, --version]
apply: [flux-apply, "{release}", "{namespace}", "{file}", "{work}/{release}.inventory"]
capabilities: [prune]
# Servers that old have no server-side apply.
unsupported: [old-api-versions]
outcomes:
  created: '^\S+/.+ created$'
  changed: '^\S+/.+ configured$'
  unchanged: '^\S+/.+ unchanged$'
timeout: 60s
