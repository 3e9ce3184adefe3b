//! Writes to a Pod's status.

use super::is_sidecar;
use crate::kinds::network::address::warn_of_ip;
use crate::kinds::prelude::*;
use crate::rules::CauseType;

pub(super) fn scheduling_gated(now: Option<String>) -> Value {
    json!({
        "type": "PodScheduled", "status": "False", "reason": "SchedulingGated",
        "message": "Scheduling is blocked due to non-empty scheduling gates",
        "lastProbeTime": null, "lastTransitionTime": now,
    })
}

/// Keeps what older kubelets do not know to send.
pub(super) fn prepare(status: &mut Value, old: &Value, release: Release) {
    let keep = |new: &mut Value, old: &Value, field: &str| {
        if !new.has(field) {
            new.copy_from(old, field);
        }
    };
    if release.has(Feature::ImmutableQosClass) {
        keep(status, old, "qosClass");
    }
    keep(status, old, "observedGeneration");
    let mut earlier: Vec<&Value> = old.list("conditions").iter().collect();
    for condition in status.list_mut("conditions") {
        if let Some(position) = earlier.iter().position(|old| old["type"] == condition["type"]) {
            keep(condition, earlier.remove(position), "observedGeneration");
        }
    }
}

pub(super) fn validate(pod: &Check, old: &Value) {
    let (status, spec) = (pod.at("status"), &old["spec"]);
    for condition in status.at("conditions").items() {
        condition.follow(&[
            ("observedGeneration", &[With(generation)]),
            ("type", &[Called("Type"), Text(names::qualified_name)]),
        ]);
    }
    if status["nominatedNodeName"] != old["status"]["nominatedNodeName"] {
        status.at("nominatedNodeName").obey(&[IfGiven, Text(names::dns_subdomain)]);
    }
    generation(&status.at("observedGeneration"));
    if status.release().has(Feature::ImmutableQosClass) {
        status.at("qosClass").immutable(old.at("status.qosClass"));
    }
    let policy = spec.text("restartPolicy");
    let restarts = |policy: &str, exit_code: i64| policy == "Always" || (policy == "OnFailure" && exit_code != 0);
    transitions(&status, old, "containerStatuses", |_, exit_code| restarts(policy, exit_code));
    transitions(&status, old, "initContainerStatuses", |name, exit_code| {
        restarts(policy, exit_code)
            || spec.list("initContainers").iter().any(|init| init["name"] == *name && is_sidecar(init))
    });
    transitions(&status, old, "ephemeralContainerStatuses", |_, _| false);
    claims(&status.at("resourceClaimStatuses"), spec.list("resourceClaims"));
    addresses(&status.at("podIPs"), "core.v1.PodIP");
    if let Some(host) = status.present("hostIPs") {
        if host[0].text("ip") != status.text("hostIP") {
            host.index(0).at("ip").invalid_text("must be equal to `hostIP`");
        }
        addresses(&host, "core.v1.HostIP");
    }
    for list in ["containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses"] {
        for container in status.at(list).items() {
            match spec.text("os.name") {
                "windows" => {
                    let name = status.release().pick(Feature::UserInWindowsStatusErrors, "user.linux", "linux");
                    container.at_as("user.linux", name).obey(&[IfSet, Forbidden("cannot be set for a windows pod")])
                }
                _ => container.at("user.linux").obey(&[IfSet, With(linux_user)]),
            }
        }
    }
    for list in ["podIPs", "hostIPs"] {
        status.at(list).items().for_each(|address| warn_of_ip(&address.at("ip")));
    }
}

fn generation(generation: &Check) {
    generation.obey(&[Within(0, i64::MAX, "must be a non-negative integer")]);
}

fn linux_user(user: &Check) {
    let id = &[Between(0, i32::MAX.into())];
    user.follow(&[("uid", id), ("gid", id), ("supplementalGroups", &[Each(id)])]);
}

/// A container that has ended stays so, unless it `restarts`, given its name and exit code.
fn transitions(status: &Check, old: &Value, list: &str, restarts: impl Fn(&Value, i64) -> bool) {
    // The real server reports the place that the container had before.
    for (index, before) in old["status"].list(list).iter().enumerate() {
        if before.int("state.terminated.exitCode").is_some_and(|code| !restarts(&before["name"], code)) {
            for _ in
                status.list(list).iter().filter(|now| now["name"] == before["name"] && !now.has("state.terminated"))
            {
                status.at(list).index(index).at("state").forbidden("may not be transitioned to non-terminated state");
            }
        }
    }
}

fn claims(statuses: &Check, claims: &[Value]) {
    let mut taken = HashSet::new();
    for status in statuses.items() {
        let name = status.at("name");
        if !claims.iter().any(|claim| claim.text("name") == name.str()) {
            name.invalid_text("must match the name of an entry in `spec.resourceClaims`");
        }
        name.distinct(&mut taken);
        status.at_as("resourceClaimName", "name").obey(&[IfSet, Text(names::dns_subdomain)]);
    }
}

fn addresses(addresses: &Check, definition: &str) {
    for address in addresses.items() {
        address.holding(&address["ip"]).conforms(names::ip);
    }
    let all = addresses.list("");
    if all.len() < 2 {
        return;
    }
    let parse = |(index, address): (usize, &Value)| {
        names::parse_ip(address.text("ip")).ok_or_else(|| format!("invalid IP[{index}]: {}", address.text("ip")))
    };
    let parsed: Result<Vec<_>, _> = all.iter().enumerate().map(parse).collect();
    if let Err(why) = &parsed {
        let detail = format!("failed to check for dual stack with error:{why}");
        addresses.report(CauseType::Internal, Shown::Nothing, detail);
    }
    if !matches!(parsed.as_deref(), Ok([one, other]) if one.is_ipv4() != other.is_ipv4()) {
        addresses.invalid_as(go::shown(addresses, definition), "may specify no more than one IP for each IP family");
    }
}
