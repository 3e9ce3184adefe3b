//! The checks that the level `restricted` adds.

use std::collections::BTreeSet;

use super::baseline::{added_capabilities, unconfined_seccomp};
use super::subject::{Check, Pod, Violation, counted, uses};
use crate::rules::{Edit, members};

/// In the order in which a refusal lists them.
pub(super) const CHECKS: &[Check] = &[escalation, capabilities, volumes, non_root, root_user, seccomp];

/// Whether a check of Linux's own settings, which came in `v1.minor`, applies.
fn is_due(pod: &Pod<'_>, minor: u64) -> bool {
    pod.since(minor) && !(pod.since(25) && pod.spec().text("os.name") == "windows")
}

fn escalation(pod: &Pod<'_>) -> Option<Violation> {
    let who = pod.containers_that(|container| *container.at("securityContext.allowPrivilegeEscalation") != false)?;
    let detail = format!("{who} must set securityContext.allowPrivilegeEscalation=false");
    is_due(pod, 8).then_some(("allowPrivilegeEscalation != false", detail))
}

fn capabilities(pod: &Pod<'_>) -> Option<Violation> {
    let keepers = pod.containers_that(|it| !it.texts("securityContext.capabilities.drop").any(|name| name == "ALL"));
    let kept = keepers.map(|who| format!("{who} must set securityContext.capabilities.drop=[\"ALL\"]"));
    let details: Vec<_> = kept.into_iter().chain(added_capabilities(pod, &["NET_BIND_SERVICE"])).collect();
    (is_due(pod, 22) && !details.is_empty()).then(|| ("unrestricted capabilities", details.join("; ")))
}

fn volumes(pod: &Pod<'_>) -> Option<Violation> {
    const ALLOWED: [&str; 9] = [
        "configMap",
        "csi",
        "downwardAPI",
        "emptyDir",
        "ephemeral",
        "image",
        "persistentVolumeClaim",
        "projected",
        "secret",
    ];
    let sourced = pod.spec().list("volumes").iter().map(|volume| {
        (
            volume.text("name"),
            members(volume).map(|(field, _)| field).find(|field| *field != "name").unwrap_or("unknown"),
        )
    });
    let (names, types): (Vec<_>, BTreeSet<_>) = sourced.filter(|(_, source)| !ALLOWED.contains(source)).unzip();
    let detail =
        format!("{} {} {}", counted("volume", &names), uses(names.len()), counted("restricted volume type", types));
    (!names.is_empty()).then_some(("restricted volume types", detail))
}

fn non_root(pod: &Pod<'_>) -> Option<Violation> {
    let detail = match pod.setters("runAsNonRoot", false) {
        Some(who) => format!("{who} must not set securityContext.runAsNonRoot=false"),
        None => format!("pod or {} must set securityContext.runAsNonRoot=true", pod.without("runAsNonRoot")?),
    };
    Some(("runAsNonRoot != true", detail))
}

fn root_user(pod: &Pod<'_>) -> Option<Violation> {
    let who = pod.setters("runAsUser", 0).filter(|_| pod.since(23))?;
    Some(("runAsUser=0", format!("{who} must not set runAsUser=0")))
}

fn seccomp(pod: &Pod<'_>) -> Option<Violation> {
    let unset = || {
        let wanted = "securityContext.seccompProfile.type to \"RuntimeDefault\" or \"Localhost\"";
        Some(("seccompProfile", format!("pod or {} must set {wanted}", pod.without("seccompProfile")?)))
    };
    unconfined_seccomp(pod).or_else(unset).filter(|_| is_due(pod, 19))
}
