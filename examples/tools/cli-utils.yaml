name: cli-utils
description: The applier of sigs.k8s.io/cli-utils, client-side, adopting objects that are in no other inventory
version: [cli-utils-apply, --version]
apply: [cli-utils-apply, "{release}", "{namespace}", "{file}"]
capabilities: [prune]
env:
  # The library predates streamed lists, for whose end the newer client would wait for ever on an old server.
  KUBE_FEATURE_WatchListClient: "false"
# No outcomes: the library says "successful" whether or not anything changed.
timeout: 60s
