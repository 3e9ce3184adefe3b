# shellcheck shell=bash
# What the checks share. $KUBECTL is the program, and $KUBECONFIG names the server.
set -euo pipefail
# shellcheck disable=SC2034
workloads=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/workloads.yaml

kubectl() { "$KUBECTL" "$@"; }

# expect WANTED JSONPATH ARGUMENT...: `kubectl get ARGUMENT...` shows WANTED at JSONPATH.
expect() {
  local found
  found=$(kubectl get "${@:3}" -o "jsonpath={$2}")
  [[ $found == "$1" ]] || { echo "get ${*:3}: wanted '$1' at $2, found '$found'" >&2; exit 1; }
}
