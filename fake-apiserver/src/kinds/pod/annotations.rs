//! Annotations that mean something on a pod. Most are older spellings of a field.

use super::{CONTAINER_LISTS, all_containers, files, scheduling};
use crate::kinds::prelude::*;

pub(super) const MIRROR: &str = "kubernetes.io/config.mirror";
pub(super) const POD_SECCOMP: &str = "seccomp.security.alpha.kubernetes.io/pod";
pub(super) const CONTAINER_SECCOMP: &str = "container.seccomp.security.alpha.kubernetes.io/";
pub(super) const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";
pub(super) const APP_ARMOR_WARNING: &str = r#"deprecated since v1.30; use the "appArmorProfile" field instead"#;
const TOLERATIONS: &str = "scheduler.alpha.kubernetes.io/tolerations";
const DELETION_COST: &str = "controller.kubernetes.io/pod-deletion-cost";

const SECCOMP_FIELD: &str = "securityContext.seccompProfile";
pub(super) const APP_ARMOR_FIELD: &str = "securityContext.appArmorProfile";

pub(super) fn validate(annotations: &Check, spec: &Value) {
    if annotations.is_zero() {
        return;
    }
    let mirror = annotations.key(MIRROR);
    if mirror.is_set() && !spec.has("nodeName") {
        mirror.invalid("must set spec.nodeName if mirror pod annotation is set");
    }
    if !annotations.key(TOLERATIONS).is_zero() {
        tolerations(annotations);
    }
    let cost = annotations.key(DELETION_COST);
    let is_padded = cost.str().starts_with(['+', '0']) && cost.str() != "0";
    if cost.is_set()
        && cost.release().has(Feature::PodDeletionCost)
        && (is_padded || cost.str().parse::<i32>().is_err())
    {
        cost.invalid("must be a 32bit integer");
    }
    for (key, value) in
        members(annotations).filter(|(key, _)| *key == POD_SECCOMP || key.starts_with(CONTAINER_SECCOMP))
    {
        let profile = annotations.at_as("", key);
        match value.text("").strip_prefix("localhost/") {
            Some(file) => files::descending_path(&profile.holding(&file.into())),
            None if as_field(value.text("")).is_some() => {}
            None => profile.invalid_as(value.clone(), "must be a valid seccomp profile"),
        }
    }
    for (key, profile) in annotations.entries() {
        let Some(name) = key.strip_prefix(APP_ARMOR) else { continue };
        if !all_containers(spec).any(|container| container.text("name") == name) {
            profile.invalid_as(name, "container not found");
        }
        if !matches!(profile.str(), "" | "runtime/default" | "unconfined") && !profile.str().starts_with("localhost/") {
            profile.invalid(format!("invalid AppArmor profile name: {}", profile.value));
        }
    }
}

fn tolerations(annotations: &Check) {
    let list = go::annotated_list(annotations, TOLERATIONS, "Toleration");
    annotations.at(TOLERATIONS).holding(&list).items().for_each(|item| scheduling::toleration(&item));
}

/// The profile that an annotation names.
pub(super) fn as_field(annotation: &str) -> Option<Value> {
    match annotation {
        "unconfined" => Some(json!({"type": "Unconfined"})),
        "runtime/default" | "docker/default" => Some(json!({"type": "RuntimeDefault"})),
        _ => annotation.strip_prefix("localhost/").map(|file| json!({"type": "Localhost", "localhostProfile": file})),
    }
}

fn as_annotation(profile: &Value) -> Option<String> {
    match profile.text("type") {
        "Unconfined" => Some("unconfined".to_owned()),
        "RuntimeDefault" => Some("runtime/default".to_owned()),
        "Localhost" => profile["localhostProfile"].as_str().map(|file| format!("localhost/{file}")),
        _ => None,
    }
}

/// A profile that is given both ways must be the same. It is checked in templates and new Pods.
pub(super) fn match_fields(annotations: &Value, spec: &Check) {
    if annotations.is_null() {
        return;
    }
    agree(&annotations[POD_SECCOMP], &spec.at(SECCOMP_FIELD), "seccomp");
    for list in CONTAINER_LISTS {
        for container in spec.at(list).items() {
            let annotation = &annotations[format!("{CONTAINER_SECCOMP}{}", container.text("name"))];
            agree(annotation, &container.at(SECCOMP_FIELD), "seccomp");
        }
    }
    for list in CONTAINER_LISTS.into_iter().filter(|_| spec.text("os.name") != "windows") {
        for container in spec.at(list).items() {
            let own = container.at(APP_ARMOR_FIELD);
            let effective = if own.is_set() { own } else { own.holding(spec.value.at(APP_ARMOR_FIELD)) };
            agree(&annotations[format!("{APP_ARMOR}{}", container.text("name"))], &effective, "apparmor");
        }
    }
}

fn agree(annotation: &Value, profile: &Check, system: &str) {
    let Some(annotation) = annotation.as_str() else { return };
    let named =
        as_field(annotation).filter(|_| system == "seccomp" || annotation != "docker/default").unwrap_or_default();
    match profile.text("type") {
        "Localhost" if named["type"] == "Localhost" && named["localhostProfile"] != profile["localhostProfile"] => {
            profile.at("localhostProfile").forbidden(format!("{system} profile in annotation and field must match"));
        }
        "Localhost" if named["type"] == "Localhost" => {}
        kind @ ("Localhost" | "Unconfined" | "RuntimeDefault") if named["type"] != kind => {
            profile.forbid("type", &format!("{system} type in annotation and field must match"));
        }
        _ => {}
    }
}

/// Spells a new Pod's profiles both ways, for kubelets that know only one.
pub(super) fn synchronise(pod: &mut Value, write: &Write) {
    let release = write.api.release;
    if release.has(Feature::SeccompAnnotationSync) {
        synchronise_seccomp(pod);
    }
    if release.has(Feature::AppArmorFields) && pod.text("spec.os.name") != "windows" {
        synchronise_app_armor(pod, write);
    }
}

fn synchronise_seccomp(pod: &mut Value) {
    let mut annotations = pod.at("metadata.annotations").clone();
    let mut both_ways = |holder: &mut Value, key: &str| match (annotations[key].as_str(), holder.at(SECCOMP_FIELD)) {
        (None, profile) => annotate(&mut annotations, key, profile),
        (Some(named), Value::Null) => {
            if let Some(profile) = as_field(named).filter(|profile| profile["localhostProfile"] != "") {
                holder.set(SECCOMP_FIELD, profile);
            }
        }
        _ => {}
    };
    both_ways(pod.place("spec"), POD_SECCOMP);
    for list in CONTAINER_LISTS {
        for container in pod.place("spec").list_mut(list) {
            both_ways(container, &format!("{CONTAINER_SECCOMP}{}", container.text("name")));
        }
    }
    store(pod, annotations);
}

fn synchronise_app_armor(pod: &mut Value, write: &Write) {
    let mut annotations = pod.at("metadata.annotations").clone();
    let of_pod = pod["spec"].at(APP_ARMOR_FIELD).clone();
    for list in CONTAINER_LISTS {
        for container in pod.place("spec").list_mut(list) {
            let key = format!("{APP_ARMOR}{}", container.text("name"));
            match (annotations[&key].as_str(), container.at(APP_ARMOR_FIELD)) {
                (None, own) if write.api.release.lacks(Feature::AppArmorAnnotationsNotWritten) => {
                    annotate(&mut annotations, &key, if own.is_null() { &of_pod } else { own });
                }
                (Some(named), Value::Null) if named != "docker/default" => {
                    let is_valid = |profile: &Value| {
                        profile["localhostProfile"].as_str().is_none_or(|file| !file.is_empty() && file == file.trim())
                    };
                    if let Some(profile) = as_field(named).filter(|profile| is_valid(profile) && *profile != of_pod) {
                        container.set(APP_ARMOR_FIELD, profile);
                        write.cluster.warn(format!("metadata.annotations[{key}]: {APP_ARMOR_WARNING}"));
                    }
                }
                _ => {}
            }
        }
    }
    store(pod, annotations);
}

fn annotate(annotations: &mut Value, key: &str, profile: &Value) {
    if let Some(named) = as_annotation(profile) {
        annotations[key] = named.into();
    }
}

fn store(pod: &mut Value, annotations: Value) {
    if !annotations.is_null() {
        pod.set("metadata.annotations", annotations);
    }
}
