//! Containers: regular, init and ephemeral.

use super::volumes::Volumes;
use super::{PROBES, env, is_sidecar, mounts, network, probes, resources, security};
use crate::kinds::prelude::*;

const BEFORE_MOUNTS: Table = &[
    ("name", &[Required, Text(names::dns_label)]),
    ("image", &[Required]),
    ("terminationMessagePolicy", &[Required, With(message_policy)]),
    ("ports", &[With(network::ports)]),
    ("env", &[Each(&[Fields(env::VARIABLE)])]),
    ("envFrom", &[With(env::sources)]),
];

const NOT_FOR_EPHEMERAL: [&str; 8] = [
    "ports",
    "resources",
    "resizePolicy",
    "restartPolicy",
    "livenessProbe",
    "readinessProbe",
    "startupProbe",
    "lifecycle",
];

pub(super) fn validate(spec: &Check, volumes: &Volumes<'_>) {
    let mut taken = HashSet::new();

    let regular = spec.at("containers");
    regular.require();
    for container in regular.items() {
        any_container(&container, spec, volumes);
        container.at("name").distinct(&mut taken);
        probes::validate(&container, spec);
        container.forbid("restartPolicy", "may not be set for non-init containers");
    }
    network::host_port_conflicts(&regular, regular.list(""));

    let init = spec.at("initContainers");
    for container in init.items() {
        any_container(&container, spec, volumes);
        container.at("restartPolicy").obey(&[IfSet, OneOf(&["Always"])]);
        container.at("name").distinct(&mut taken);
        // They run one at a time, so each is held against itself alone, and reported as the first.
        network::host_port_conflicts(&init, std::slice::from_ref(container.value));
        if is_sidecar(&container) {
            probes::validate(&container, spec);
        } else {
            runs_to_completion(&container);
        }
    }

    for container in spec.at("ephemeralContainers").items() {
        any_container(&container, spec, volumes);
        trimmed_image(&container);
        container.at("name").distinct(&mut taken);
        ephemeral(&container, spec);
    }
}

fn any_container(container: &Check, spec: &Value, volumes: &Volumes<'_>) {
    container.follow(BEFORE_MOUNTS);
    mounts::validate(container, volumes);
    container.at("imagePullPolicy").obey(&[Required, OneOf(&["Always", "IfNotPresent", "Never"])]);
    resources::validate(&container.at("resources"), quantities::validate_container_name, spec.list("resourceClaims"));
    resize_policy(&container.at("resizePolicy"), spec);
    if let Some(context) = container.present("securityContext") {
        security::container(&context, spec);
    }
}

fn message_policy(policy: &Check) {
    const POLICIES: [&str; 2] = ["File", "FallbackToLogsOnError"];
    if policy.release().has(Feature::MessagePolicyAsEnum) {
        policy.one_of(&POLICIES);
    } else if !POLICIES.contains(&policy.str()) {
        policy.invalid("must be 'File' or 'FallbackToLogsOnError'");
    }
}

/// A template may hold a blank image for something to fill in later. A Pod may not.
pub(super) fn trimmed_image(container: &Check) {
    let image = container.at("image");
    image.invalid_if(image.str() != image.str().trim(), "must not have leading or trailing whitespace");
}

fn runs_to_completion(container: &Check) {
    let fields = ["lifecycle"].into_iter().chain(PROBES).filter_map(|name| Some((name, container.present(name)?)));
    for (name, field) in fields {
        if container.release().has(Feature::SidecarContainerRules) {
            field.forbidden("may not be set for init containers without restartPolicy=Always");
        } else {
            let ty = if name == "lifecycle" { "core.v1.Lifecycle" } else { "core.v1.Probe" };
            field.invalid_as(go::shown(&field, ty), "must not be set for init containers");
        }
    }
}

fn ephemeral(container: &Check, spec: &Value) {
    const WHY: &str = "cannot be set for an Ephemeral Container";
    let target = container.at("targetContainerName");
    let mut others = spec.list("containers").iter().chain(spec.list("initContainers"));
    if !target.is_zero() && !others.any(|other| other.text("name") == target.str()) {
        target.not_found();
    }
    for name in NOT_FOR_EPHEMERAL {
        if name != "resources" || !is_zero(&container[name]) {
            container.forbid(name, WHY);
        }
    }
    for mount in container.at("volumeMounts").items() {
        mount.forbid("subPath", WHY);
        mount.forbid("subPathExpr", WHY);
    }
}

fn resize_policy(policies: &Check, spec: &Value) {
    let mut seen = HashSet::new();
    for (index, policy) in policies.list("").iter().enumerate() {
        if !seen.insert(policy.text("resourceName")) {
            policies.index(index).duplicate(policy.text("resourceName"));
        }
        let restart = policies.holding(&policy["restartPolicy"]);
        policies.holding(&policy["resourceName"]).obey(&[Required, OneOf(&["cpu", "memory"])]);
        restart.obey(&[Required, OneOf(&["NotRequired", "RestartContainer"])]);
        if spec.text("restartPolicy") == "Never" && restart.str() != "NotRequired" {
            restart.invalid_text("must be 'NotRequired' when `restartPolicy` is 'Never'");
        }
    }
}
