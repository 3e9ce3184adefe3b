#!/usr/bin/env bash
# The example controller's test, on the real server in $REAL and with a real garbage collector.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/../../.."

"$REAL/bin/kube-controller-manager" --kubeconfig "$REAL/kubeconfig" --controllers garbagecollector \
  --secure-port 0 --leader-elect=false >"$REAL/controller-manager.log" 2>&1 &
manager=$!
trap 'kill -9 $manager' EXIT
GREETER_KUBECONFIG=$REAL/kubeconfig cargo test --workspace --test greeter a_greeting_is_kept_up_and_seen_off

# The test falls back on the fake, so see that it was here.
"$KUBECTL" --kubeconfig "$REAL/kubeconfig" --cache-dir "$REAL/cache" get configmaps --all-namespaces | grep guest-book
