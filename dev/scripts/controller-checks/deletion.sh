#!/usr/bin/env bash
# kubectl delete in its three modes, and of a namespace.
# shellcheck source=dev/scripts/controller-checks/expect.sh
. "$(dirname "$0")/expect.sh"

for cascade in background foreground; do
  kubectl apply -f "$workloads"
  expect 'ReplicaSet Pod Pod' '.items[*].kind' replicasets,pods -l app=web
  kubectl delete -f "$workloads" --cascade=$cascade --timeout 30s
  expect '' '.items[*].metadata.name' replicasets,pods,controllerrevisions
done

kubectl apply -f "$workloads"
kubectl delete deployment/web --cascade=orphan --timeout 30s
expect 'ReplicaSet Pod Pod' '.items[*].kind' replicasets,pods -l app=web
expect '' '.items[*].metadata.ownerReferences' replicasets

kubectl create namespace doomed
kubectl apply -f "$workloads" --namespace doomed
kubectl patch service/web --namespace doomed -p '{"metadata": {"finalizers": ["example.com/hold"]}}'
kubectl delete namespace doomed --wait=false
expect Terminating .status.phase namespace/doomed
expect Service '.items[*].kind' all,persistentvolumeclaims --namespace doomed
kubectl patch service/web --namespace doomed -p '{"metadata": {"finalizers": null}}'
expect '' .metadata.name namespace/doomed --ignore-not-found

kubectl create namespace doomed
kubectl apply -f "$workloads" --namespace doomed
kubectl delete namespace doomed --timeout 30s
