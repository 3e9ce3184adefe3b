//! The checks of the level `baseline`.

use std::collections::BTreeSet;

use super::subject::{Check, Culprits, Pod, Violation, containers, counted, other_than, plural, quoted, uses};
use crate::admission::prelude::*;

/// In the order in which a refusal lists them.
pub(super) const CHECKS: &[Check] = &[
    app_armor,
    capabilities,
    host_namespaces,
    host_paths,
    host_ports,
    probe_hosts,
    privileged,
    proc_mount,
    se_linux,
    seccomp,
    sysctls,
    host_process,
];

const CONFINED: &[&str] = &["RuntimeDefault", "Localhost"];

/// `key="value"`, for each annotation that `is_meant` and names no confining profile.
fn unconfined(pod: &Pod<'_>, is_meant: impl Fn(&str) -> bool, allowed: &[&str]) -> Vec<String> {
    let annotations = members(pod.object.at("metadata.annotations")).map(|(key, value)| (key, value.text("")));
    let bad = annotations
        .filter(|(key, value)| is_meant(key) && !allowed.contains(value) && !value.starts_with("localhost/"));
    bad.map(|(key, value)| format!("{key}={}", quote(value))).collect::<BTreeSet<_>>().into_iter().collect()
}

fn app_armor(pod: &Pod<'_>) -> Option<Violation> {
    let is_meant = |key: &str| key.starts_with("container.apparmor.security.beta.kubernetes.io/");
    let annotations = unconfined(pod, is_meant, &["", "runtime/default"]);
    let fields = pod.in_contexts("appArmorProfile.type", |kind| other_than(CONFINED, [kind]));
    let (mut who, mut values) = fields.map_or_else(Default::default, |it| (vec![it.who], Vec::from_iter(it.values)));
    who.extend((!annotations.is_empty()).then(|| plural("annotation", annotations.len())));
    values.extend(annotations);
    let reason = match values.len() {
        0 => return None,
        1 => "forbidden AppArmor profile",
        _ => "forbidden AppArmor profiles",
    };
    Some(match pod.release.has(Feature::AppArmorFields) {
        true => (reason, format!("{} must not set AppArmor profile type to {}", who.join(" and "), quoted(values))),
        false => (reason, values.join(", ")),
    })
}

/// The detail about containers that add more than the `allowed` capabilities.
pub(super) fn added_capabilities(pod: &Pod<'_>, allowed: &[&str]) -> Option<String> {
    let found =
        pod.in_containers(|container| other_than(allowed, container.list("securityContext.capabilities.add")))?;
    Some(format!("{} must not include {} in securityContext.capabilities.add", found.who, quoted(found.values)))
}

fn capabilities(pod: &Pod<'_>) -> Option<Violation> {
    const DEFAULT: &[&str] = &[
        "AUDIT_WRITE",
        "CHOWN",
        "DAC_OVERRIDE",
        "FOWNER",
        "FSETID",
        "KILL",
        "MKNOD",
        "NET_BIND_SERVICE",
        "SETFCAP",
        "SETGID",
        "SETPCAP",
        "SETUID",
        "SYS_CHROOT",
    ];
    Some(("non-default capabilities", added_capabilities(pod, DEFAULT).filter(|_| !pod.is_restricted_since(22))?))
}

fn host_namespaces(pod: &Pod<'_>) -> Option<Violation> {
    let shared = ["hostNetwork", "hostPID", "hostIPC"].into_iter().filter(|field| pod.spec().flag(field));
    let shared: Vec<_> = shared.map(|field| format!("{field}=true")).collect();
    (!shared.is_empty()).then(|| ("host namespaces", shared.join(", ")))
}

fn host_paths(pod: &Pod<'_>) -> Option<Violation> {
    let volumes = pod.spec().list("volumes").iter().filter(|volume| volume.has("hostPath"));
    let names: Vec<_> = volumes.map(|volume| volume.text("name")).collect();
    (!names.is_empty() && !pod.is_restricted_since(0)).then(|| ("hostPath volumes", counted("volume", names)))
}

fn host_ports(pod: &Pod<'_>) -> Option<Violation> {
    let ports = |container: &Value| {
        container.list("ports").iter().filter_map(|port| port.int("hostPort")).map(|port| port.to_string()).collect()
    };
    let Culprits { who, containers, values } = pod.in_containers(ports)?;
    let noun = plural("hostPort", values.len());
    Some(("hostPort", format!("{who} {} {noun} {}", uses(containers), Vec::from_iter(values).join(", "))))
}

fn probe_hosts(pod: &Pod<'_>) -> Option<Violation> {
    const HANDLERS: [&str; 5] =
        ["livenessProbe", "readinessProbe", "startupProbe", "lifecycle.postStart", "lifecycle.preStop"];
    const REASON: &str = "probe or lifecycle host";
    let hosts = |container: &Value| {
        let handlers = HANDLERS.map(|path| container.at(path));
        other_than(&[""], handlers.into_iter().flat_map(|it| [it.at("httpGet.host"), it.at("tcpSocket.host")]))
    };
    let found =
        pod.in_containers(hosts).filter(|_| pod.since(34) && pod.release.has(Feature::PodSecurityProbeHosts))?;
    // This check alone sorts the names.
    let names: BTreeSet<_> =
        containers(pod.object).filter(|it| !hosts(it).is_empty()).map(|it| it.text("name")).collect();
    Some((
        REASON,
        format!("{} {} {}", counted("container", names), uses(found.containers), counted(REASON, found.values)),
    ))
}

fn privileged(pod: &Pod<'_>) -> Option<Violation> {
    Some(("privileged", format!("{} must not set securityContext.privileged=true", pod.setters("privileged", true)?)))
}

fn proc_mount(pod: &Pod<'_>) -> Option<Violation> {
    let Culprits { who, values, .. } = pod.in_contexts("procMount", |kind| other_than(&["Default"], [kind]))?;
    Some(("procMount", format!("{who} must not set securityContext.procMount to {}", quoted(values))))
}

fn se_linux(pod: &Pod<'_>) -> Option<Violation> {
    let mut allowed = vec!["container_t", "container_init_t", "container_kvm_t"];
    if pod.since(31) && pod.release.has(Feature::PodSecurityContainerEngineType) {
        allowed.push("container_engine_t");
    }
    let types = |options: &Value| other_than(&allowed, [&options["type"]]);
    let any = |options: &Value| [types(options), other_than(&[], [&options["user"], &options["role"]])].concat();
    let who = pod.in_contexts("seLinuxOptions", any)?.who;
    let mut faults =
        Vec::from_iter(pod.in_contexts("seLinuxOptions", types).map(|found| counted("type", found.values)));
    for field in ["user", "role"] {
        let found = pod.in_contexts("seLinuxOptions", |options| other_than(&[], [&options[field]]));
        faults.extend(found.map(|_| format!("{field} may not be set")));
    }
    Some(("seLinuxOptions", format!("{who} set forbidden securityContext.seLinuxOptions: {}", faults.join("; "))))
}

pub(super) fn unconfined_seccomp(pod: &Pod<'_>) -> Option<Violation> {
    let Culprits { who, values, .. } = pod.in_contexts("seccompProfile.type", |kind| other_than(CONFINED, [kind]))?;
    Some(("seccompProfile", format!("{who} must not set securityContext.seccompProfile.type to {}", quoted(values))))
}

fn seccomp(pod: &Pod<'_>) -> Option<Violation> {
    if pod.since(19) {
        return unconfined_seccomp(pod).filter(|_| !pod.is_restricted_since(19));
    }
    let is_meant = |key: &str| match key.strip_prefix("container.seccomp.security.alpha.kubernetes.io/") {
        Some(name) => containers(pod.object).any(|container| container["name"] == name),
        None => key == "seccomp.security.alpha.kubernetes.io/pod",
    };
    let found = unconfined(pod, is_meant, &["runtime/default", "docker/default"]);
    (!found.is_empty())
        .then(|| ("seccompProfile", format!("forbidden {} {}", plural("annotation", found.len()), found.join(", "))))
}

fn sysctls(pod: &Pod<'_>) -> Option<Violation> {
    let is_safe = |name: &str| match name.strip_prefix("net.ipv4.").unwrap_or_default() {
        "ip_local_port_range" | "tcp_syncookies" | "ping_group_range" | "ip_unprivileged_port_start" => true,
        "ip_local_reserved_ports" => pod.since(27),
        "tcp_keepalive_time" | "tcp_fin_timeout" | "tcp_keepalive_intvl" | "tcp_keepalive_probes" => pod.since(29),
        "tcp_rmem" | "tcp_wmem" => pod.since(32) && pod.release.has(Feature::PodSecurityBufferSysctls),
        _ => name == "kernel.shm_rmid_forced",
    };
    let names = pod.spec().list("securityContext.sysctls").iter().map(|sysctl| sysctl.text("name"));
    let names: Vec<_> = names.filter(|name| !is_safe(name)).collect();
    (!names.is_empty()).then(|| ("forbidden sysctls", names.join(", ")))
}

fn host_process(pod: &Pod<'_>) -> Option<Violation> {
    let who = pod.setters("windowsOptions.hostProcess", true)?;
    Some(("hostProcess", format!("{who} must not set securityContext.windowsOptions.hostProcess=true")))
}
