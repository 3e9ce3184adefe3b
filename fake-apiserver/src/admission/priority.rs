//! Priority: that of a Pod comes from its PriorityClass alone, and only one class is the default.

use crate::admission::prelude::*;
use crate::kinds::print::plain;

const GROUP: &str = "scheduling.k8s.io";

pub(super) const HOOKS: &[Hook] = &[
    Hook::Mutating(PODS, &[Create], |pod, write| {
        resolve(pod.place("spec"), write).map_err(|why| forbidden(pod, write, &why))
    }),
    Hook::Mutating(PODS, &[Update], keep),
    Hook::Validating((GROUP, "priorityclasses"), &[Create, Update], one_default),
];

fn keep(pod: &mut Value, write: &Write) -> Result<(), Status> {
    for path in ["spec.priority", "spec.preemptionPolicy"] {
        if !pod.has(path) {
            pod.copy_from(old(write), path);
        }
    }
    Ok(())
}

fn resolve(spec: &mut Value, write: &Write) -> Result<(), String> {
    let class = match spec["priorityClassName"].as_str() {
        Some(name) => {
            let named = write.cluster.get(GROUP, "priorityclasses", "", name);
            Some(named.ok_or_else(|| format!("no PriorityClass with name {name} was found"))?)
        }
        None => defaults(write).min_by_key(|class| class.int("value")),
    };
    if let Some(class) = class {
        spec.set("priorityClassName", class.text("metadata.name"));
    }
    let priority = class.and_then(|class| class.int("value")).unwrap_or_default();
    computed(spec, "priority", "integer value of priority", priority.into())?;
    if write.api.release.has(Feature::NonPreemptingPriority) {
        let policy = class.and_then(|class| class["preemptionPolicy"].as_str()).unwrap_or("PreemptLowerPriority");
        computed(spec, "preemptionPolicy", "string value of PreemptionPolicy", policy.into())?;
    }
    Ok(())
}

fn defaults<'a>(write: &Write<'a>) -> impl Iterator<Item = &'a Value> {
    write.cluster.list(GROUP, "priorityclasses", "").into_iter().filter(|class| class.flag("globalDefault"))
}

fn computed(spec: &mut Value, field: &str, what: &str, value: Value) -> Result<(), String> {
    if spec.has(field) && spec[field] != value {
        return Err(format!(
            "the {what} ({}) must not be provided in pod spec; priority admission controller computed {} from the given \
             PriorityClass name",
            plain(&spec[field]),
            plain(&value),
        ));
    }
    spec.set(field, value);
    Ok(())
}

fn one_default(class: &Value, write: &Write) -> Result<(), Status> {
    match defaults(write).next().map(|current| current.text("metadata.name")) {
        Some(name) if class.flag("globalDefault") && (write.old.is_none() || name != class.text("metadata.name")) => {
            let why = format!("PriorityClass {name} is already marked as default. Only one default can exist");
            Err(forbidden(class, write, &why))
        }
        _ => Ok(()),
    }
}
