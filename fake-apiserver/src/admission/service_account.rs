//! ServiceAccount: a Pod runs as an account that exists, with its token mounted. It is off unless it is turned on.

use crate::admission::prelude::*;

pub(super) const HOOKS: &[Hook] = &[Hook::Mutating(PODS, &[Create], admit)];

const VOLUME_PREFIX: &str = "kube-api-access-";
const MOUNT_PATH: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

fn admit(pod: &mut Value, write: &Write) -> Result<(), Status> {
    if pod.at("metadata.annotations").get("kubernetes.io/config.mirror").is_some() {
        return Ok(());
    }
    pod.fill("spec.serviceAccountName", "default").fill("spec.serviceAccount", "default");
    let (namespace, name) = (pod.text("metadata.namespace"), pod.text("spec.serviceAccountName"));
    let Some(account) = write.cluster.get("", "serviceaccounts", namespace, name) else {
        let missing = Subject { group: "", kind: "serviceaccount", name };
        let why = format!("error looking up service account {namespace}/{name}: {missing} not found");
        return Err(forbidden(pod, write, &why));
    };
    let wishes = [pod.at("spec.automountServiceAccountToken"), account.at("automountServiceAccountToken")];
    if wishes.into_iter().find_map(Value::as_bool).unwrap_or(true) {
        mount_token(pod.place("spec"), write);
    }
    if pod.list("spec.imagePullSecrets").is_empty() {
        pod.place("spec").copy_from(account, "imagePullSecrets");
    }
    Ok(())
}

fn mount_token(spec: &mut Value, write: &Write) {
    let mut names = spec.list("volumes").iter().map(|volume| volume.text("name"));
    let existing = names.find(|name| name.starts_with(VOLUME_PREFIX)).map(str::to_owned);
    let name =
        existing.clone().unwrap_or_else(|| format!("{VOLUME_PREFIX}{}", crate::kinds::random_suffix(write.cluster)));

    let mut is_mounted = false;
    for containers in ["initContainers[]", "containers[]"] {
        spec.each(containers, |container| {
            if container.list("volumeMounts").iter().all(|mount| mount["mountPath"] != MOUNT_PATH) {
                container.append("volumeMounts", json!({"name": name, "readOnly": true, "mountPath": MOUNT_PATH}));
                is_mounted = true;
            }
        });
    }
    if is_mounted && existing.is_none() {
        let namespace =
            json!({"path": "namespace", "fieldRef": {"apiVersion": "v1", "fieldPath": "metadata.namespace"}});
        let sources = json!([
            {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
            {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
            {"downwardAPI": {"items": [namespace]}},
        ]);
        spec.append("volumes", json!({"name": name, "projected": {"sources": sources, "defaultMode": 420}}));
    }
}
