//! What depends on the pod's operating system.

use super::{CONTAINER_LISTS, all_containers};
use crate::kinds::prelude::*;

pub(super) const WINDOWS_OPTIONS: Table = &[
    ("gmsaCredentialSpecName", &[IfSet, Text(names::dns_subdomain)]),
    ("gmsaCredentialSpec", &[IfSet, With(credential_spec)]),
    ("runAsUserName", &[IfSet, With(user_name)]),
];

const LINUX_POD_FIELDS: [&str; 15] = [
    "securityContext.appArmorProfile",
    "securityContext.seLinuxOptions",
    "hostUsers",
    "hostPID",
    "hostIPC",
    "securityContext.seccompProfile",
    "securityContext.fsGroup",
    "securityContext.fsGroupChangePolicy",
    "securityContext.sysctls",
    "shareProcessNamespace",
    "securityContext.runAsUser",
    "securityContext.runAsGroup",
    "securityContext.supplementalGroups",
    "securityContext.supplementalGroupsPolicy",
    "securityContext.seLinuxChangePolicy",
];

const LINUX_CONTAINER_FIELDS: [&str; 10] = [
    "securityContext.appArmorProfile",
    "securityContext.seLinuxOptions",
    "securityContext.seccompProfile",
    "securityContext.capabilities",
    "securityContext.readOnlyRootFilesystem",
    "securityContext.privileged",
    "securityContext.allowPrivilegeEscalation",
    "securityContext.procMount",
    "securityContext.runAsUser",
    "securityContext.runAsGroup",
];

const WINDOWS_FIELDS: [&str; 1] = ["securityContext.windowsOptions"];

const HOST_PROCESS: &str = "securityContext.windowsOptions.hostProcess";

pub(super) fn validate(spec: &Check) {
    let Some(os) = spec.present("os") else { return };
    let (of_pod, of_containers, why): (&[&str], &[&str], _) = match os.text("name") {
        "linux" => (&WINDOWS_FIELDS, &WINDOWS_FIELDS, "windows options cannot be set for a linux pod"),
        "windows" => (&LINUX_POD_FIELDS, &LINUX_CONTAINER_FIELDS, "cannot be set for a windows pod"),
        "" => {
            return os.at("name").required(os.release().pick(Feature::TerseRequiredErrors, "", "cannot be empty"));
        }
        other => return os.unsupported(other, &["linux", "windows"]),
    };
    of_pod.iter().for_each(|path| {
        spec.at(path).forbid_if(spec.has(path) || path.ends_with("Groups") && spec.at(path).was_sent(), why)
    });
    for list in CONTAINER_LISTS {
        for container in spec.at(list).items() {
            of_containers.iter().for_each(|path| container.forbid(path, why));
        }
    }
}

/// Containers run as processes of the host all together, or not at all.
pub(super) fn host_process(spec: &Check) {
    let of_pod = spec.value.at(HOST_PROCESS).as_bool();
    for list in CONTAINER_LISTS.into_iter().filter(|_| of_pod.is_some()) {
        for container in spec.at(list).items() {
            if let Some(own) = container.present(HOST_PROCESS).filter(|own| own.as_bool() != of_pod) {
                let pods = spec.flag(HOST_PROCESS);
                own.invalid(format!("pod hostProcess value must be identical if both are specified, was {pods}"));
            }
        }
    }
    let mut choices =
        all_containers(spec).map(|container| container.at(HOST_PROCESS).as_bool().or(of_pod) == Some(true));
    if !choices.clone().any(|on_host| on_host) {
        return;
    }
    if !choices.all(|on_host| on_host) {
        let why = "If pod contains any hostProcess containers then all containers must be HostProcess containers";
        spec.invalid_as("", why);
    }
    if !spec.flag("hostNetwork") {
        spec.at("hostNetwork").invalid_as(false, "hostNetwork must be true if pod contains any hostProcess containers");
    }
}

fn credential_spec(spec: &Check) {
    match spec.str().len() {
        0 => spec.invalid("gmsaCredentialSpec cannot be an empty string"),
        0x10001.. => spec.invalid("gmsaCredentialSpec size must be under 64 KiB"),
        _ => {}
    }
}

/// `DOMAIN\user`, or `user`.
fn user_name(name: &Check) {
    let (domain, user) = name.str().split_once('\\').map_or((None, name.str()), |(domain, user)| (Some(domain), user));
    if name.is_zero() {
        return name.invalid("runAsUserName cannot be an empty string");
    } else if name.str().contains(|letter: char| letter.is_ascii_control()) {
        return name.invalid("runAsUserName cannot contain control characters");
    } else if user.contains('\\') {
        return name.invalid("runAsUserName cannot contain more than one backslash");
    }
    let faults = [
        (domain.is_some_and(|domain| domain.len() >= 256), "Domain length must be under 256 characters"),
        (domain.is_some_and(|domain| !is_domain(domain)), "Domain doesn't match the NetBios nor the DNS format"),
        (user.is_empty(), "User cannot be empty"),
        (user.len() > 104, "User length must not be longer than 104 characters"),
        (!user.is_empty() && user.trim_matches(['.', ' ']).is_empty(), "User cannot contain only periods or spaces"),
        (
            user.contains(|letter| r#""/\:;|=,+*?<>@[]"#.contains(letter)),
            r#"User cannot contain the following characters: "/\:;|=,+*?<>@[]"#,
        ),
    ];
    for (_, why) in faults.into_iter().filter(|(found, _)| *found) {
        name.invalid(format!("runAsUserName's {why}"));
    }
}

fn is_domain(domain: &str) -> bool {
    let is_net_bios = (1..=15).contains(&domain.chars().count())
        && !domain.starts_with('.')
        && !domain.contains(|letter| r#"\/:*?"<>|"#.contains(letter));
    let is_label = |label: &str| label.len() <= 63 && names::is_word(label, u8::is_ascii_alphabetic, b"-");
    is_net_bios || domain.split('.').all(is_label)
}
