#!/usr/bin/env bash
# helm.sh HELM: install, upgrade, roll back and uninstall, each with --wait.
# shellcheck source=dev/scripts/controller-checks/expect.sh
. "$(dirname "$0")/expect.sh"
helm=$1
waiting=(--wait --timeout 60s)
images=('.items[*].spec.containers[0].image' pods -l 'app.kubernetes.io/name=shop')

"$helm" create shop
cp "$workloads" shop/templates/
cat >shop/templates/hook.yaml <<'YAML'
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations: {helm.sh/hook: "pre-install,pre-upgrade", helm.sh/hook-delete-policy: hook-succeeded}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: "example.com/migrate:1"}]}
YAML

"$helm" install demo shop --set image.tag=one --wait-for-jobs "${waiting[@]}"
expect nginx:one "${images[@]}"
expect 'True True True True True' '.items[*].status.conditions[?(@.type=="Ready")].status' pods -l app
"$helm" upgrade demo shop --set image.tag=two "${waiting[@]}"
expect nginx:two "${images[@]}"
"$helm" rollback demo 1 "${waiting[@]}"
expect nginx:one "${images[@]}"

# The wait is real: it fails if a Pod never starts.
if "$helm" upgrade demo shop --set podAnnotations.fake-apiserver/phase=Pending --wait --timeout 3s; then exit 1; fi
expect Pending '.items[*].status.phase' pods --field-selector status.phase=Pending

"$helm" uninstall demo "${waiting[@]}"
expect '' '.items[*].metadata.name' pods,replicasets,controllerrevisions,jobs
