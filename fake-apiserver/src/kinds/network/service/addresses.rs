//! How `clusterIP`, `clusterIPs`, `ipFamilies` and `ipFamilyPolicy` agree, in a cluster that has only IPv4.

use super::Spec;
use crate::kinds::network::address::family;
use crate::kinds::prelude::*;
use crate::rules::names::parse_ip;

const FIXED: &str = "may not change once set";

/// Old clients know only `clusterIP`, so the list follows it unless the writer changed the list too.
pub(super) fn follow_cluster_ip(spec: &mut Value, old: &Value) {
    let moved = spec["clusterIP"] != old["clusterIP"];
    if !moved && !spec.has("clusterIPs") {
        spec.copy_from(old, "clusterIPs");
    } else if moved && spec["clusterIPs"] == old["clusterIPs"] {
        match spec.get("clusterIP").cloned() {
            Some(address) => _ = spec.set("clusterIPs", [address]),
            None => _ = spec.remove_at("clusterIPs"),
        }
    }
}

/// A headless Service with no selector has no addresses of its own, so it may have families that the cluster lacks.
fn is_unbound(spec: &Value) -> bool {
    spec.is_headless() && !spec.has("selector")
}

/// Such a Service keeps the families that it has, unchecked.
pub(super) fn still_prefers_both(spec: &Value, old: &Value) -> bool {
    let fields = ["type", "ipFamilyPolicy", "ipFamilies", "clusterIPs"];
    spec["ipFamilyPolicy"] == "PreferDualStack" && fields.iter().all(|field| spec[field] == old[field])
}

pub(super) fn default_policy(spec: &mut Value, old: &Value) {
    let usual = if is_unbound(spec) { "RequireDualStack" } else { "SingleStack" };
    spec.fill("ipFamilyPolicy", old["ipFamilyPolicy"].as_str().unwrap_or(usual));
}

/// Asking for a single stack, and nothing else, gives up the second family.
pub(super) fn release_second_family(spec: &mut Value, old: &Value) {
    if spec["ipFamilyPolicy"] == "SingleStack" && spec["ipFamilies"] == old["ipFamilies"] {
        spec.each("ipFamilies", |families| *families = json!([families[0]]));
    }
}

/// The families that the addresses imply, and that `ipFamilies` does not state.
fn implied_families(spec: &Value) -> impl Iterator<Item = (usize, &'static str)> {
    let families = spec.list("clusterIPs").iter().map_while(|address| parse_ip(address.text("")).map(family));
    families.enumerate().skip(spec.list("ipFamilies").len())
}

pub(super) fn validate_policy(spec: &Check, old: &Value) {
    let policy = spec.at("ipFamilyPolicy");
    if policy.str() == "SingleStack" {
        for (field, what) in [("clusterIPs", "cluster IPs"), ("ipFamilies", "IP families")] {
            let detail = format!("must be 'RequireDualStack' or 'PreferDualStack' when multiple {what} are specified");
            policy.invalid_if(spec.list(field).len() == 2, &detail);
        }
    } else {
        let reduced = (1..old.list("ipFamilies").len()).contains(&spec.list("ipFamilies").len());
        policy.invalid_if(reduced, "must be 'SingleStack' to release the secondary IP family");
    }
    let addresses = spec.at("clusterIPs");
    for (index, _) in implied_families(spec).filter(|(_, family)| *family == "IPv6") {
        addresses.index(index).invalid_as(addresses.value.clone(), "IPv6 is not configured on this cluster");
    }
}

pub(super) fn validate_configured(spec: &Check, _: &Value) {
    if is_unbound(spec) {
        return;
    }
    let policy = spec.at("ipFamilyPolicy");
    policy.invalid_if(policy.str() == "RequireDualStack", "this cluster is not configured for dual-stack services");
    for family in spec.at("ipFamilies").items() {
        family.invalid_if(family.str() != "IPv4", "not configured on this cluster");
    }
}

pub(super) fn default_families(spec: &mut Value) {
    spec.fill_zero("ipFamilies", ["IPv4"]);
    if let ([only], true) = (spec.list("ipFamilies"), is_unbound(spec) && spec["ipFamilyPolicy"] != "SingleStack") {
        let both = if only == "IPv4" { ["IPv4", "IPv6"] } else { ["IPv6", "IPv4"] };
        spec.set("ipFamilies", both);
    }
}

pub(super) fn validate(spec: &Check, _: &Value) {
    if !spec.has_cluster_ip() {
        return;
    }
    let (addresses, families) = (spec.at("clusterIPs"), spec.at("ipFamilies"));
    match (spec.get("clusterIP"), addresses.get(0)) {
        (Some(_), None) => addresses.required(""),
        (Some(primary), Some(first)) => addresses.invalid_if(primary != first, "first value must match `clusterIP`"),
        (None, first) => addresses.invalid_if(first.is_some(), "must be empty when `clusterIP` is not specified"),
    }
    let mut seen = HashSet::new();
    for family in families.items() {
        family.one_of(&["IPv4", "IPv6"]);
        family.distinct(&mut seen);
    }
    spec.at("ipFamilyPolicy").obey(&[IfSet, OneOf(&["PreferDualStack", "RequireDualStack", "SingleStack"])]);

    let (count, headless) = (addresses.list("").len(), addresses[0] == "None");
    addresses.invalid_if(headless && count > 1, "'None' must be the first and only value");
    addresses.items().skip(headless.into()).for_each(|address| address.conforms(names::ip));
    addresses.invalid_if(count > 2, "may only hold up to 2 values");

    let found: Option<Vec<_>> = addresses.items().map(|address| parse_ip(address.str()).map(family)).collect();
    let Some(found) = found else { return };
    let alike = count > 1 && found.iter().collect::<HashSet<_>>().len() == 1;
    addresses.invalid_if(alike, "may specify no more than one IP for each IP family");
    for (index, (found, stated)) in found.into_iter().zip(families.items()).enumerate() {
        let detail = format!("expected an {} value as indicated by `ipFamilies[{index}]`", stated.str());
        addresses.index(index).invalid_if(matches!(stated.str(), "IPv4" | "IPv6") && stated.str() != found, &detail);
    }
}

pub(super) fn validate_change(spec: &Check, old: &Value) {
    if !spec.has_cluster_ip() || !old.has_cluster_ip() {
        return;
    }
    let (addresses, families) = (spec.at("clusterIPs"), spec.at("ipFamilies"));
    if addresses[0] != old["clusterIPs"][0] {
        addresses.index(0).invalid_as(go::named_list("string", &addresses), FIXED);
    }
    if !spec.is_headless() && !old.is_headless() && families[0] != old["ipFamilies"][0] {
        families.index(0).invalid_as(go::named_list("core.IPFamily", &families), FIXED);
    }
}
