#!/usr/bin/env bash
# kubectl rollout status, undo and restart.
# shellcheck source=dev/scripts/controller-checks/expect.sh
. "$(dirname "$0")/expect.sh"

kubectl apply -f "$workloads"
kubectl wait --for=condition=Complete job/seed --timeout 30s
for workload in deployment/web statefulset/db daemonset/agent; do
  images=('.items[0].spec.containers[0].image' pods -l "app=${workload#*/}")
  kubectl set image "$workload" main=example.com/app:2
  kubectl rollout status "$workload" --timeout 30s
  expect example.com/app:2 "${images[@]}"
  kubectl rollout undo "$workload"
  kubectl rollout status "$workload" --timeout 30s
  expect example.com/app:1 "${images[@]}"
  [[ $(kubectl rollout history "$workload" | awk '/^[0-9]/ { printf "%s ", $1 }') == '2 3 ' ]]
done

# A rollout that cannot finish is not reported as finished, and keeps the old Pods.
kubectl patch deployment/web -p '{"spec": {"template": {"metadata": {"annotations": {"fake-apiserver/phase": "Pending"}}}}}'
if kubectl rollout status deployment/web --timeout 1s; then exit 1; fi
expect 2 .status.availableReplicas deployment/web
kubectl rollout undo deployment/web
kubectl rollout restart deployment/web
kubectl rollout status deployment/web --timeout 30s
expect 'Running Running' '.items[*].status.phase' pods -l app=web
