//! Mends the references within a pod spec, which no table can state.

use reapply_model::Edit;
use reapply_model::value::Value;

/// Points each mount, device and claim in `value` at something that its pod declares, or drops it.
/// What is already sound is left as it is.
pub(crate) fn mend(value: &mut Value) {
    if !value["containers"].is_array() {
        for key in ["spec", "template", "jobTemplate"] {
            // A stateful set's mounts may also name its claim templates.
            let claims = names(&value["volumeClaimTemplates"], "/metadata/name", |_| true);
            match value.get_mut(key) {
                Some(template) if !claims.is_empty() => {
                    template.get_mut("spec").into_iter().for_each(|it| pod(it, &claims))
                }
                Some(inner) => mend(inner),
                None => {}
            }
        }
        return;
    }
    pod(value, &[]);
}

fn pod(spec: &mut Value, claim_templates: &[Value]) {
    let is_block = |volume: &Value| volume.get("persistentVolumeClaim").or(volume.get("ephemeral")).is_some();
    let volumes = [&names(&spec["volumes"], "/name", |_| true), claim_templates].concat();
    let blocks = [&names(&spec["volumes"], "/name", is_block), claim_templates].concat();
    let claims = names(&spec["resourceClaims"], "/name", |_| true);
    for key in ["containers", "initContainers"] {
        for container in spec.list_mut(key) {
            point(container, "volumeDevices", &blocks);
            let devices = names(&container["volumeDevices"], "/name", |_| true);
            let mountable: Vec<_> = volumes.iter().filter(|name| !devices.contains(name)).cloned().collect();
            point(container, "volumeMounts", &mountable);
            if let Some(resources) = container.get_mut("resources") {
                point(resources, "claims", &claims);
            }
        }
    }
}

fn names(list: &Value, pointer: &str, wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
    list.list("").iter().filter(|item| wanted(item)).filter_map(|it| it.pointer(pointer)).cloned().collect()
}

fn point(owner: &mut Value, key: &str, targets: &[Value]) {
    let taken = names(&owner[key], "/name", |_| true);
    let mut free = targets.iter().filter(|name| !taken.contains(name));
    let Some(items) = owner.get_mut(key).and_then(Value::as_array_mut).filter(|items| !items.is_empty()) else {
        return;
    };
    items.retain_mut(|item| match item.get_mut("name") {
        Some(name) if !targets.contains(name) => free.next().map(|target| *name = target.clone()).is_some(),
        _ => true,
    });
    if items.is_empty() {
        owner.remove_at(key);
    }
}
