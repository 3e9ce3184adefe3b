//! What is accepted in a pod spec, and probably not what was meant.

use super::affinity::{PREFERRED, REQUIRED};
use super::annotations::{APP_ARMOR, APP_ARMOR_FIELD, APP_ARMOR_WARNING, CONTAINER_SECCOMP, POD_SECCOMP};
use super::{CONTAINER_LISTS, overlaps};
use crate::kinds::fields::deprecated_node_label;
use crate::kinds::network::address::warn_of_ip;
use crate::kinds::prelude::*;
use crate::kinds::quantities::warn_of_fractional_bytes;

const ANNOTATIONS: [(&str, &str); 3] = [
    (
        "scheduler.alpha.kubernetes.io/critical-pod",
        r#"non-functional in v1.16+; use the "priorityClassName" field instead"#,
    ),
    ("security.alpha.kubernetes.io/sysctls", r#"non-functional in v1.11+; use the "sysctls" field instead"#),
    ("security.alpha.kubernetes.io/unsafe-sysctls", r#"non-functional in v1.11+; use the "sysctls" field instead"#),
];

const VOLUME_SOURCES: [(&str, &str); 9] = [
    ("photonPersistentDisk", "deprecated in v1.11, non-functional in v1.16+"),
    ("gitRepo", "deprecated in v1.11, and disabled by default in v1.33+"),
    ("scaleIO", "deprecated in v1.16, non-functional in v1.22+"),
    ("flocker", "deprecated in v1.22, non-functional in v1.25+"),
    ("storageos", "deprecated in v1.22, non-functional in v1.25+"),
    ("quobyte", "deprecated in v1.22, non-functional in v1.25+"),
    ("glusterfs", "deprecated in v1.25, non-functional in v1.26+"),
    ("cephfs", "deprecated in v1.28, non-functional in v1.31+"),
    ("rbd", "deprecated in v1.28, non-functional in v1.31+"),
];

const NULL_SELECTOR: &str = "a null labelSelector results in matching no pod";

/// Warns about a pod template, or a Pod.
pub(crate) fn template(template: &Check) {
    if template.release().lacks(Feature::PodSpecWarnings) {
        return;
    }
    let (annotations, spec) = (template.at("metadata.annotations"), template.at("spec"));
    node_labels(&spec);
    for (key, why) in ANNOTATIONS.into_iter().filter(|(key, _)| annotations.get(key).is_some()) {
        annotations.key(key).warn(why);
    }
    spec.at("volumes").items().for_each(|volume| self::volume(&volume));
    if spec.release().has(Feature::OverlappingPathWarnings) {
        overlaps::volume_paths(&spec);
    }
    repeats(&spec.at("hostAliases"), "ip");
    pull_secrets(&spec.at("imagePullSecrets"));
    fractional_bytes(&spec.at("overhead"));
    seccomp(&annotations.key(POD_SECCOMP), &spec);
    for list in CONTAINER_LISTS {
        for container in spec.at(list).items() {
            if annotations.is_set() {
                profile_annotations(&container, &spec, &annotations);
            }
            fractional_bytes(&container.at("resources.limits"));
            fractional_bytes(&container.at("resources.requests"));
            hidden_variables(&container.at("env"));
        }
    }
    overlaps::ports(&spec);
    if spec.int("terminationGracePeriodSeconds").is_some_and(i64::is_negative) {
        spec.at("terminationGracePeriodSeconds")
            .warn("must be >= 0; negative values are invalid and will be treated as 1");
    }
    if spec.has("affinity") {
        null_selectors(&spec);
    }
    spec.at("dnsConfig.nameservers").items().for_each(|address| warn_of_ip(&address));
    spec.at("hostAliases").items().for_each(|alias| warn_of_ip(&alias.at("ip")));
}

/// Warns about a name that is no DNS label, although `used_in` is one.
pub(crate) fn name(object: &Check, used_in: &str) {
    let name = object.at("metadata.name");
    let complaints = names::dns_label(name.str(), name.release());
    if name.release().has(Feature::HostnameWarnings) && !complaints.is_empty() {
        name.warn(format!(
            "this is used in {used_in}, which can result in surprising behavior; a DNS label is recommended: [{}]",
            complaints.join(" ")
        ));
    }
}

pub(crate) fn node_label(key: &Check) {
    if let Some(why) = deprecated_node_label(key.str(), key.release()) {
        key.warn(format!("{} is {why}", key.str()));
    }
}

fn node_labels(spec: &Check) {
    for (label, entry) in spec.at("nodeSelector").entries() {
        deprecated_node_label(label, entry.release()).into_iter().for_each(|why| entry.warn(why));
    }
    let affinity = spec.at("affinity.nodeAffinity");
    for term in affinity.at(REQUIRED).at("nodeSelectorTerms").items() {
        term.at("matchExpressions").items().for_each(|expression| node_label(&expression.at("key")));
    }
    for term in affinity.at(PREFERRED).items() {
        for expression in term.at("preference.matchExpressions").items() {
            node_label(&expression.at("key"));
            for value in
                expression.at("values").items().filter(|_| spec.release().has(Feature::NodeSelectorValueValidation))
            {
                for complaint in names::label_value(value.str(), spec.release()) {
                    value.warn(format!("{} is invalid, {complaint}", value.str()));
                }
            }
        }
    }
    for constraint in spec.at("topologySpreadConstraints").items() {
        node_label(&constraint.at("topologyKey"));
        null_selector(&constraint);
    }
}

fn null_selector(term: &Check) {
    if !term.has("labelSelector") {
        term.at("labelSelector").warn(NULL_SELECTOR);
    }
}

fn null_selectors(spec: &Check) {
    for affinity in ["affinity.podAffinity", "affinity.podAntiAffinity"].map(|path| spec.at(path)) {
        affinity.at(REQUIRED).items().for_each(|term| null_selector(&term));
        affinity.at(PREFERRED).items().for_each(|term| null_selector(&term.at("podAffinityTerm")));
    }
}

/// Warns if a volume, or the spec of a PersistentVolume, has this deprecated source.
pub(crate) fn volume_source(volume: &Check, source: &str) {
    for (_, why) in VOLUME_SOURCES.into_iter().filter(|(name, _)| *name == source && volume.has(source)) {
        let is_mild = source == "gitRepo" && volume.release().lacks(Feature::GitRepoDisabledWarning);
        let field = volume.at(if source == "storageos" { "storageOS" } else { source });
        field.warn(if is_mild { "deprecated in v1.11" } else { why });
    }
}

fn volume(volume: &Check) {
    let present = VOLUME_SOURCES.iter().filter(|(source, _)| volume.has(source));
    present.for_each(|(source, _)| volume_source(volume, source));
    if let Some(claim) = volume.present("ephemeral.volumeClaimTemplate.spec") {
        claim_sizes(&claim);
    }
}

/// Warns about the spec of a claim template.
pub(crate) fn claim_sizes(spec: &Check) {
    for list in ["resources.requests", "resources.limits"] {
        warn_of_fractional_bytes(&spec.at(list).key("storage"));
    }
}

fn fractional_bytes(amounts: &Check) {
    for name in ["memory", "ephemeral-storage"] {
        warn_of_fractional_bytes(&amounts.key(name));
    }
}

fn repeats(list: &Check, field: &str) {
    let mut seen = HashSet::new();
    for (value, item) in list.value.list("").iter().zip(list.items()) {
        if !seen.insert(value.text(field)) {
            item.at(field).warn(format!("duplicate {field} {}", quote(value.text(field))));
        }
    }
}

fn pull_secrets(secrets: &Check) {
    repeats(secrets, "name");
    for secret in secrets.items().filter(|secret| !secret.has("name")) {
        secret.at("name").warn("invalid empty name \"\"");
    }
}

fn seccomp(annotation: &Check, holder: &Value) {
    if annotation.is_set() && !holder.has("securityContext.seccompProfile") {
        annotation.warn(r#"non-functional in v1.27+; use the "seccompProfile" field instead"#);
    }
}

fn profile_annotations(container: &Value, spec: &Value, annotations: &Check) {
    let name = container.text("name");
    seccomp(&annotations.key(&format!("{CONTAINER_SECCOMP}{name}")), container);
    let key = format!("{APP_ARMOR}{name}");
    let annotation = annotations.key(&key);
    // A Pod was warned when the annotation was copied into the field.
    let is_pod = annotations.path() == "metadata.annotations";
    if annotation.is_set()
        && !is_pod
        && !container.has(APP_ARMOR_FIELD)
        && !spec.has(APP_ARMOR_FIELD)
        && annotation.release().has(Feature::AppArmorWarnings)
    {
        annotation.warn(APP_ARMOR_WARNING);
    }
}

/// A variable may be defined again on purpose, to add to its earlier value.
fn hidden_variables(variables: &Check) {
    let mut defined = HashSet::new();
    for (value, variable) in variables.value.list("").iter().zip(variables.items()) {
        let (name, text) = (value.text("name"), value.text("value"));
        let adds_to = |reference: String| text != reference && text.contains(&reference);
        if !defined.insert(name) && !adds_to(format!("$({name})")) {
            let explains = variables.release().has(Feature::RedefinitionWarnings);
            let more = if explains { ", which may be dropped when using apply" } else { "" };
            variable.warn(format!("hides previous definition of {}{more}", quote(name)));
        }
    }
}
