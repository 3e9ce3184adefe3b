//! PriorityClass.

use crate::kinds::prelude::*;

const SYSTEM: [(&str, i64); 2] = [("system-cluster-critical", 2_000_000_000), ("system-node-critical", 2_000_001_000)];

pub(in crate::kinds) const PRIORITY_CLASS: Kind = Kind {
    // The value cannot change, so the generation stays 1.
    strategy: Strategy { generation: Generation::Of(&["value"]), ..Strategy::USUAL },
    default,
    create: &[subdomain_metadata, value],
    update: &[metadata_update, change, immutable_fields],
    columns: &[
        NAME,
        column("Value", Cell::Number("value")).of("integer"),
        column("Global-Default", Cell::Flag("globalDefault")).of("boolean"),
        AGE,
        column("PreemptionPolicy", Cell::Text("preemptionPolicy")).since(Feature::PreemptionPolicyColumn),
    ],
    ..Kind::PLAIN
};

fn default(class: &mut Value, api: Api) {
    match api.release.has(Feature::NonPreemptingPriority) {
        true => _ = class.fill("preemptionPolicy", "PreemptLowerPriority"),
        false => _ = class.remove_at("preemptionPolicy"),
    }
}

fn value(class: &Check, _: &Write) {
    let (name, value) = (class.text("metadata.name"), class.at("value"));
    let fault = match SYSTEM.iter().find(|(known, _)| *known == name) {
        _ if !name.starts_with("system-") => {
            let detail = "maximum allowed value of a user defined priority is 1000000000";
            value.forbid_if(value.number() > 1_000_000_000, detail);
            None
        }
        None => Some(format!("{name} is not a known system priority class")),
        Some((_, fixed)) if *fixed != value.number() => Some(format!("value of {name} PriorityClass must be {fixed}")),
        Some(_) => class.flag("globalDefault").then(|| format!("globalDefault of {name} PriorityClass must be false")),
    };
    if let Some(fault) = fault {
        let rule = "priority class names with 'system-' prefix are reserved for system use only";
        class.at("metadata.name").forbidden(format!("{rule}. error: {fault}"));
    }
    class.at("preemptionPolicy").obey(&[IfSet, Required, OneOf(&["PreemptLowerPriority", "Never"])]);
}

fn change(class: &Check, write: &Write) {
    let changed = class["value"] != old(write)["value"];
    class
        .at_as("value", class.release().pick(Feature::LowerCasePriorityValue, "value", "Value"))
        .forbid_if(changed, "may not be changed in an update.");
}
