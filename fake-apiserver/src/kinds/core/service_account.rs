//! ServiceAccount.

use crate::kinds::prelude::*;

pub(in crate::kinds) const SERVICE_ACCOUNT: Kind = Kind {
    strategy: RETURNED_BY_DELETE,
    prepare: keep_only_names_of_secrets,
    create: &[subdomain_metadata, warnings],
    update: &[metadata_update, subdomain_metadata, warnings],
    columns: &[NAME, column("Secrets", Cell::Count("secrets")), AGE],
    ..Kind::PLAIN
};

fn keep_only_names_of_secrets(account: &mut Value, _: &Write) -> Result<(), Status> {
    for secret in account.list_mut("secrets").iter_mut().filter_map(Value::as_object_mut) {
        secret.retain(|field, _| field == "name");
    }
    Ok(())
}

fn warnings(account: &Check, write: &Write) {
    const KEY: &str = "kubernetes.io/enforce-mountable-secrets";
    if account.release().has(Feature::MountableSecretsWarning)
        && account.annotation(KEY).is_some()
        && old(write).annotation(KEY).is_none()
    {
        let advice = "deprecated in v1.32+; prefer separate namespaces to isolate access to mounted secrets";
        account.at("metadata.annotations").key(KEY).warn(advice);
    }
}
