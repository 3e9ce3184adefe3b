//! A Pod's priority, which comes from its PriorityClass alone.

use serde_json::Value;

use crate::rules::{Edit, Write};

const GROUP: &str = "scheduling.k8s.io";

pub(super) fn resolve(spec: &mut Value, write: &Write<'_>) -> Result<(), String> {
    if let Some(old) = write.old {
        for field in ["priority", "preemptionPolicy"] {
            if !spec.has(field) {
                spec.copy_from(&old["spec"], field);
            }
        }
        return Ok(());
    }
    let class = match spec["priorityClassName"].as_str() {
        Some(name) => Some(
            write
                .cluster
                .get(GROUP, "priorityclasses", "", name)
                .ok_or_else(|| format!("no PriorityClass with name {name} was found"))?,
        ),
        None => {
            let classes = write.cluster.list(GROUP, "priorityclasses", "").into_iter();
            classes.filter(|class| class.flag("globalDefault")).min_by_key(|class| class.int("value"))
        }
    };
    if let Some(class) = class {
        spec.set("priorityClassName", class.text("metadata.name"));
    }
    let priority = class.and_then(|class| class.int("value")).unwrap_or_default();
    computed(spec, "priority", "integer value of priority", priority.into())?;
    if write.api.release.since(19) {
        let policy = class.and_then(|class| class["preemptionPolicy"].as_str()).unwrap_or("PreemptLowerPriority");
        computed(spec, "preemptionPolicy", "string value of PreemptionPolicy", policy.into())?;
    }
    Ok(())
}

fn computed(spec: &mut Value, field: &str, what: &str, value: Value) -> Result<(), String> {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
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
