name: kubectl-server-side
description: kubectl apply --server-side, without --force-conflicts
version: [kubectl, version, --client]
apply: [kubectl, apply, --server-side, --filename, "{dir}"]
render: [kubectl, kustomize, "{dir}"]
# No outcomes: it prints "serverside-applied" whether or not anything changed.
timeout: 60s
