//! LimitRange.

use std::collections::BTreeSet;

use crate::kinds::pod::resources::can_overcommit;
use crate::kinds::prelude::*;

const LISTS: [&str; 5] = ["max", "min", "default", "defaultRequest", "maxLimitRequestRatio"];

pub(in crate::kinds) const LIMIT_RANGE: Kind = Kind {
    strategy: CREATED_BY_PUT,
    default,
    default_maps: |unwritten, range| {
        let limits = unwritten.list_mut("spec.limits").iter_mut().zip(range.list("spec.limits"));
        for (unwritten, limit) in limits.filter(|(_, limit)| limit["type"] == "Container") {
            for map in ["default", "defaultRequest"].into_iter().filter(|map| !limit.has(map)) {
                unwritten.remove_at(map);
            }
        }
    },
    create: &[subdomain_metadata, limits],
    update: &[subdomain_metadata, limits],
    ..Kind::PLAIN
};

fn default(range: &mut Value, _: Api) {
    for limit in range.list_mut("spec.limits") {
        let inherited = [("default", "max"), ("defaultRequest", "default"), ("defaultRequest", "min")];
        for (list, source) in inherited.into_iter().filter(|_| limit["type"] == "Container").collect::<Vec<_>>() {
            let entries = |list: &str| limit[list].as_object().cloned().unwrap_or_default();
            let merged: Map = entries(source).into_iter().chain(entries(list)).collect();
            if !merged.is_empty() {
                limit.set(list, merged);
            }
        }
        quantities::round(limit, &LISTS);
    }
}

fn limits(range: &Check, _: &Write) {
    let mut types = HashSet::new();
    for limit in range.at("spec.limits").items() {
        let kind = limit.at("type");
        kind.conforms(names::qualified_name);
        let standard = ["Pod", "Container", "PersistentVolumeClaim"].contains(&kind.str());
        let bare = names::qualified_name(kind.str(), range.release()).is_empty() && !kind.str().contains('/');
        kind.invalid_if(bare && !standard, "must be a standard limit type or fully qualified");
        kind.distinct(&mut types);

        let bounds_storage = limit.has("min.storage") || limit.has("max.storage");
        let mut resources = BTreeSet::new();
        for field in LISTS {
            let list = limit.at(field);
            if field == "maxLimitRequestRatio" && kind.str() == "PersistentVolumeClaim" && !bounds_storage {
                let why = "either minimum or maximum storage value is required, but neither was provided";
                limit.at("limits").required(why);
            }
            if field.starts_with("default") && kind.str() == "Pod" {
                list.forbid_if(!list.is_zero(), "may not be specified when `type` is 'Pod'");
                continue;
            }
            for (name, amount) in list.entries() {
                match kind.str() {
                    "Pod" | "Container" => quantities::validate_container_name(name, &amount),
                    _ => quantities::validate_name(name, &amount),
                }
                resources.insert(name.to_owned());
            }
        }
        resources.iter().for_each(|name| bounds(&limit, name));
    }
}

/// How the amounts of one resource relate.
fn bounds(limit: &Check, name: &str) {
    let amount = |list: &str| {
        let ignored = list.starts_with("default") && limit["type"] == "Pod";
        limit[list].get(name).filter(|_| !ignored).map(Quantity::of)
    };
    let refuse = |list: &str, detail: String| limit.at(list).key(name).invalid(detail);
    // The lesser, the greater, and which of them is blamed.
    let order = [
        (("min", "min"), ("max", "max"), "min"),
        (("min", "min"), ("defaultRequest", "default request"), "defaultRequest"),
        (("defaultRequest", "default request"), ("max", "max"), "defaultRequest"),
        (("defaultRequest", "default request"), ("default", "default limit"), "defaultRequest"),
        (("min", "min"), ("default", "default"), "default"),
        (("default", "default"), ("max", "max"), "default"),
    ];
    for ((low, low_name), (high, high_name), blamed) in order {
        if let Some((lesser, greater)) = amount(low).zip(amount(high)).filter(|(lesser, greater)| lesser > greater) {
            let shown = match (low, blamed) {
                ("default", _) => greater.to_string(),
                ("min", "default") => lesser.to_string(),
                _ => limit[blamed][name].text("").to_owned(),
            };
            let detail = format!("{low_name} value {lesser} is greater than {high_name} value {greater}");
            limit.at(blamed).key(name).invalid_as(shown, detail);
        }
    }
    if let Some(ratio) = amount("maxLimitRequestRatio") {
        if ratio.milli() < 1000 {
            refuse("maxLimitRequestRatio", format!("ratio {ratio} is less than 1"));
        }
        if let Some((min, max)) = amount("min").zip(amount("max")) {
            let spread = max.milli() as f64 / min.milli() as f64;
            if ratio.milli() as f64 / 1000.0 > spread {
                refuse("maxLimitRequestRatio", format!("ratio {ratio} is greater than max/min = {spread:.6}"));
            }
        }
    }
    if let Some((request, default)) = amount("defaultRequest").zip(amount("default"))
        && !can_overcommit(name)
        && request != default
    {
        let detail = format!("default value {default} must equal to defaultRequest value {request} in {name}");
        refuse("defaultRequest", detail);
    }
}
