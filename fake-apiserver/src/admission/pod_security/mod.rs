//! PodSecurity: the standard that a namespace's labels set for its Pods. Nothing is exempt, as by default.

mod baseline;
mod labels;
mod restricted;
mod subject;

use std::collections::BTreeMap;

use labels::{Level, Policy, Standard};
use subject::{Pod, Violation};

use crate::admission::prelude::*;

pub(super) const HOOKS: &[Hook] = &[
    Hook::Validating(PODS, &[Create, Update, UpdateOf(Subresource::EphemeralContainers)], pod),
    Hook::Validating(("", "namespaces"), &[Create, Update], namespace),
    Hook::Validating(ANY, &[Create, Update], template),
];

/// The checks of `baseline`, then those of `restricted`.
fn violations(standard: Standard, object: &Value, release: Release) -> Vec<Violation> {
    let pod = Pod { object, standard, release };
    let checks = [(Level::Baseline, baseline::CHECKS), (Level::Restricted, restricted::CHECKS)];
    let checks = checks.into_iter().filter(|(level, _)| *level <= standard.level).flat_map(|(_, checks)| checks);
    checks.filter_map(|check| check(&pod)).collect()
}

/// What follows "violates" or "would violate".
fn breach(standard: Standard, object: &Value, release: Release) -> Option<String> {
    let found = violations(standard, object, release);
    let found: Vec<_> = found.iter().map(|(reason, detail)| format!("{reason} ({detail})")).collect();
    (!found.is_empty()).then(|| format!("PodSecurity \"{standard}\": {}", found.join(", ")))
}

fn policy_for(object: &Value, write: &Write) -> Option<Policy> {
    let namespace = write.cluster.get("", "namespaces", "", object.text("metadata.namespace"))?;
    write.api.release.has(Feature::PodSecurity).then(|| Policy::of(namespace))
}

fn warn(policy: &Policy, pod: &Value, write: &Write) {
    if let Some(breach) = breach(policy.warn, pod, write.api.release) {
        write.cluster.warn(format!("would violate {breach}"));
    }
}

/// An update is looked at only if it runs something new.
fn pod(pod: &Value, write: &Write) -> Result<(), Status> {
    let images = |pod| subject::containers(pod).map(|container: &Value| &container["image"]);
    let Some(policy) = policy_for(pod, write).filter(|_| images(pod).ne(images(old(write)))) else { return Ok(()) };
    if let Some(breach) = breach(policy.enforce, pod, write.api.release) {
        return Err(forbidden(pod, write, &format!("violates {breach}")));
    }
    warn(&policy, pod, write);
    Ok(())
}

/// A workload is never refused. Its Pods will be.
fn template(workload: &Value, write: &Write) -> Result<(), Status> {
    let template = write.api.kind.pod_template.map(|path| workload.at(path)).filter(|template| template.has("spec"));
    if let Some(template) = template.filter(|_| write.api.resource.kind != "Pod")
        && let Some(policy) = policy_for(workload, write)
    {
        warn(&policy, template, write);
    }
    Ok(())
}

/// Labels that were bad before may stay so.
fn namespace(namespace: &Value, write: &Write) -> Result<(), Status> {
    let (new, before) = (Policy::of(namespace), Policy::of(old(write)));
    if write.api.release.lacks(Feature::PodSecurity) {
        return Ok(());
    } else if !new.errors.is_empty() && new.errors != before.errors {
        return Err(Subject { kind: "Namespace", ..write.subject(namespace) }.invalid(&new.errors, write.api.release));
    }
    let may_be_stricter = new.enforce.version != before.enforce.version || new.enforce.level > before.enforce.level;
    if write.old.is_some() && may_be_stricter {
        warn_of_existing_pods(namespace.text("metadata.name"), new.enforce, write);
    }
    Ok(())
}

fn warn_of_existing_pods(namespace: &str, standard: Standard, write: &Write) {
    let mut by_reasons = BTreeMap::<String, Vec<&str>>::new();
    for pod in write.cluster.list("", "pods", namespace) {
        let reasons: Vec<_> =
            violations(standard, pod, write.api.release).into_iter().map(|(reason, _)| reason).collect();
        if !reasons.is_empty() {
            by_reasons.entry(reasons.join(", ")).or_default().push(pod.text("metadata.name"));
        }
    }
    let describe = |(reasons, pods): (String, Vec<&str>)| match pods.len() - 1 {
        0 => format!("{}: {reasons}", pods[0]),
        1 => format!("{} (and 1 other pod): {reasons}", pods[0]),
        others => format!("{} (and {others} other pods): {reasons}", pods[0]),
    };
    let mut warnings: Vec<_> = by_reasons.into_iter().map(describe).collect();
    warnings.sort();
    if !warnings.is_empty() {
        let name = quote(namespace);
        write.cluster.warn(format!(
            "existing pods in namespace {name} violate the new PodSecurity enforce level \"{standard}\""
        ));
    }
    warnings.into_iter().for_each(|warning| write.cluster.warn(warning));
}
