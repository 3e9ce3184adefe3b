//! ResourceQuota: a write must fit what each quota's `status` leaves, and is charged to it.
//!
//! Nothing is given back here, and a quota with no status limits nothing. Both are the work of a controller.

mod scopes;
mod usage;

use itertools::Itertools;

use crate::admission::prelude::*;
use crate::codec::Quantity;
use crate::kinds::Cluster;
use usage::Usage;

pub(super) const HOOKS: &[Hook] =
    &[Hook::Validating(ANY, &[Create, Update, UpdateOf(Subresource::Resize), UpdateOf(Subresource::Status)], charge)];

fn charge(object: &Value, write: &Write) -> Result<(), Status> {
    let resource = write.api.resource;
    if !resource.namespaced || !may_grow(object, write) {
        return Ok(());
    }
    let refuse = |why: String| forbidden(object, write, &why);
    let mut limiting = Vec::new();
    for quota in write.cluster.list("", "resourcequotas", object.text("metadata.namespace")) {
        let names = members(quota.at("status.hard")).map(|(name, _)| name);
        let names: Vec<_> = names.filter(|name| usage::counts_towards(resource, name)).collect();
        if names.is_empty() || !scopes::include(quota, resource, object) {
            continue;
        }
        let title = quota.text("metadata.name");
        if let Some(missing) = usage::unspecified(resource, object, &names) {
            return Err(refuse(format!("failed quota: {title}: must specify {missing}")));
        }
        if names.iter().any(|name| quota["status"]["used"][name].is_null()) {
            return Err(refuse(format!("status unknown for quota: {title}, resources: {}", names.join(","))));
        }
        limiting.push(quota);
    }
    let charged = limiting.into_iter().filter_map(|quota| charged(quota, object, write).transpose());
    let charged = charged.collect::<Result<Vec<_>, _>>().map_err(refuse)?;
    charged.into_iter().filter(|_| !write.dry_run).for_each(|quota| write.cluster.charge(quota));
    Ok(())
}

/// Whether the real server looks at this write at all.
fn may_grow(object: &Value, write: &Write) -> bool {
    let Some(old) = write.old else { return true };
    let deadline = "spec.activeDeadlineSeconds";
    match (usage::name(write.api.resource).as_str(), write.subresource) {
        ("pods", None) => write.api.release.has(Feature::QuotaOfResizes) && object.has(deadline) != old.has(deadline),
        ("pods", Some(Subresource::Resize)) | ("persistentvolumeclaims", _) => true,
        ("services" | "resourceclaims.resource.k8s.io", None) => true,
        _ => false,
    }
}

/// The quota with the write's share added, if it has one.
fn charged(quota: &Value, object: &Value, write: &Write) -> Result<Option<Value>, String> {
    let (resource, release) = (write.api.resource, write.api.release);
    let (hard, used) = (quota.at("status.hard"), quota.at("status.used"));
    let before =
        write.old.filter(|old| scopes::include(quota, resource, old)).map(|old| usage::of(resource, old, release));
    let mut requested = usage::of(resource, object, release);
    for (name, amount) in &mut requested {
        *amount = amount.clone() + -before.as_ref().and_then(|before| before.get(name)).cloned().unwrap_or_default();
    }
    requested.retain(|name, amount| !hard[name].is_null() && *amount > Quantity::default());
    let total = |name: &str| Quantity::of(&used[name]) + requested[name].clone();
    let exceeded: Vec<_> = requested.keys().filter(|name| total(name) > Quantity::of(&hard[name])).collect();
    // A status reports what has happened already.
    if !exceeded.is_empty() && !write.is_to_status() {
        let list = |amount: &dyn Fn(&str) -> Quantity| {
            exceeded.iter().map(|name| format!("{name}={}", amount(name))).join(",")
        };
        return Err(format!(
            "exceeded quota: {}, requested: {}, used: {}, limited: {}",
            quota.text("metadata.name"),
            list(&|name| requested[name].clone()),
            list(&|name| Quantity::of(&used[name])),
            list(&|name| Quantity::of(&hard[name])),
        ));
    }
    Ok((!requested.is_empty()).then(|| {
        let mut quota = quota.clone();
        requested.keys().for_each(|name| quota["status"]["used"][name] = total(name).to_string().into());
        quota
    }))
}

/// What the objects in a quota's namespace use of each thing that its `spec` limits and that something counts towards.
pub(crate) fn used(quota: &Value, cluster: &dyn Cluster, release: Release) -> Value {
    let (mut used, mut seen) = (Usage::new(), Vec::new());
    let limited = |resource: &Resource| -> Vec<&str> {
        members(quota.at("spec.hard"))
            .map(|(name, _)| name)
            .filter(|name| usage::counts_towards(resource, name))
            .collect()
    };
    for resource in cluster.resources().filter(|resource| resource.namespaced) {
        let names = limited(resource);
        if names.is_empty() || seen.contains(&usage::name(resource)) {
            continue;
        }
        seen.push(usage::name(resource));
        let objects = cluster.list(&resource.storage.0, &resource.plural, quota.text("metadata.namespace"));
        let objects = objects.into_iter().filter(|object| scopes::include(quota, resource, object));
        let usages: Vec<_> = objects.map(|object| usage::of(resource, object, release)).collect();
        for name in names {
            used.insert(name.to_owned(), usages.iter().filter_map(|usage| usage.get(name).cloned()).sum());
        }
    }
    used.into_iter().map(|(name, amount)| (name, Value::from(amount.to_string()))).collect()
}
