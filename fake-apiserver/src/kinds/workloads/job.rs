//! Job.

use super::controller::{self, CONTAINERS, IMAGES, SELECTOR, TEMPLATE, name_warning, template_warnings};
use super::{job_spec, job_status};
use crate::kinds::fields::immutable_struct;
use crate::kinds::pod::changes_spec;
use crate::kinds::prelude::*;
use crate::rules::selector::Selector;
use crate::rules::table::{duration, unix_seconds};

pub(in crate::kinds) const JOB: Kind = Kind {
    strategy: Strategy {
        generation: GENERATION,
        orphans_in: &["v1"],
        orphan_warning: Some((Feature::JobOrphanWarning, ORPHANS)),
        ..Strategy::USUAL
    },
    pod_template: Some(TEMPLATE),
    default,
    prepare,
    create: &[whole, name_warning, template_warnings],
    update: &[whole, metadata_update, change, template_warnings],
    subresource: &[metadata_update, |job, write| job_status::validate(job, old(write))],
    select,
    columns: &[
        NAME,
        column("Status", Cell::From(|job| job_status::summary(job).to_owned())).since(Feature::JobStatusColumn),
        column("Completions", Cell::From(progress)),
        column("Duration", Cell::Versioned(took)),
        AGE,
        CONTAINERS.wide(),
        IMAGES.wide(),
        SELECTOR,
    ],
    ..Kind::PLAIN
};

const LABELS: &str = "spec.template.metadata.labels";

/// What may change in the template of a suspended Job that has never started.
const PLACEMENT: [&str; 6] = [
    "metadata.labels",
    "metadata.annotations",
    "spec.nodeSelector",
    "spec.tolerations",
    "spec.schedulingGates",
    "spec.affinity.nodeAffinity",
];

pub(super) const GENERATION: Generation =
    Generation::Since(Feature::TemplateGenerations, &Generation::By(changes_spec));

const ORPHANS: &str = "child pods are preserved by default when jobs are deleted; set propagationPolicy=Background to \
                       remove them or set propagationPolicy=Orphan to suppress this warning";

fn default(job: &mut Value, api: Api) {
    controller::inherit_labels(job, "metadata.labels");
    let spec = job.place("spec");
    if !spec.has("parallelism") {
        spec.set("parallelism", 1).fill("completions", 1);
    }
    spec.fill("backoffLimit", if spec.has("backoffLimitPerIndex") { i32::MAX } else { 6 });
    job_spec::default_patterns(spec);
    if api.release.has(Feature::IndexedJob) {
        spec.fill("completionMode", "NonIndexed").fill("suspend", false);
    }
    if api.release.has(Feature::JobPodReplacementPolicy) {
        let replacement = if spec.has("podFailurePolicy") { "Failed" } else { "TerminatingOrFailed" };
        spec.fill("podReplacementPolicy", replacement).fill("manualSelector", false);
    }
}

fn prepare(job: &mut Value, write: &Write) -> Result<(), Status> {
    if write.old.is_none() && write.api.release.lacks(Feature::JobManagedBy) {
        job.remove_at("spec.managedBy");
    }
    if write.old.is_none() && !job.flag("spec.manualSelector") {
        generate_selector(job, write);
    }
    Ok(())
}

fn whole(job: &Check, write: &Write) {
    subdomain_metadata(job, write);
    generated_selector(job, write);
    job_spec::validate_with_selector(&job.at("spec"));
    indexed_hostnames(job);
}

fn change(job: &Check, write: &Write) {
    job_spec::validate_with_selector(&job.at("spec"));
    fixed_fields(&job.at("spec"), old(write));
}

fn select(job: &Value, field: &str, api: Api) -> Option<Selected> {
    let kind = api.release.pick(Feature::PlainJobInSelectorErrors, "Job", "batchv1.Job");
    Some(match field {
        "status.successful" => Ok(job.int("status.succeeded").unwrap_or_default().to_string()),
        _ => Err(format!("field label {} not supported for {kind}", quote(field))),
    })
}

fn progress(job: &Value) -> String {
    let succeeded = job.int("status.succeeded").unwrap_or_default();
    match (job.int("spec.completions"), job.int("spec.parallelism")) {
        (Some(wanted), _) => format!("{succeeded}/{wanted}"),
        (None, Some(parallelism @ 2..)) => format!("{succeeded}/1 of {parallelism}"),
        (None, _) => format!("{succeeded}/1"),
    }
}

fn took(job: &Value, _: Api, now: i64) -> Value {
    let end = unix_seconds(job.text("status.completionTime")).unwrap_or(now);
    unix_seconds(job.text("status.startTime")).map(|start| duration(end - start)).unwrap_or_default().into()
}

/// The labels that tie pods to the Job. The selector uses the last.
fn own_labels(job: &Value, release: Release) -> Vec<(&'static str, String)> {
    let [name, uid] = ["metadata.name", "metadata.uid"].map(|path| job.text(path).to_owned());
    let mut labels = vec![("job-name", name.clone()), ("controller-uid", uid.clone())];
    if release.has(Feature::PrefixedJobLabels) {
        labels.extend([("batch.kubernetes.io/job-name", name), ("batch.kubernetes.io/controller-uid", uid)]);
    }
    labels
}

fn generate_selector(job: &mut Value, write: &Write) {
    // Labels that were defaulted are the template's own map in the real server, so they grow with it.
    // To generate a name it works on a copy, in which they are two maps.
    let (name, prefix) = (job.text("metadata.name"), job.text("metadata.generateName"));
    let is_copy = write.api.release.has(Feature::RetryGenerateName)
        && !prefix.is_empty()
        && name.len() == prefix.len().min(58) + 5;
    let shares_labels = !write.sent_labels && (job.has(LABELS) || write.unwritten.has(LABELS)) && !is_copy;
    let labels = own_labels(job, write.api.release);
    let mut fill = |path: &str, (key, value): &(&str, String)| {
        let label = &mut job.place(path)[key];
        if label.is_null() {
            *label = value.as_str().into();
        }
    };
    labels.iter().for_each(|label| fill(LABELS, label));
    labels.last().into_iter().for_each(|label| fill("spec.selector.matchLabels", label));
    if shares_labels {
        job.remove_at("metadata.labels");
        controller::inherit_labels(job, "metadata.labels");
    }
}

fn generated_selector(job: &Check, write: &Write) {
    if job.flag("spec.manualSelector") || !job.has("spec.selector") {
        return;
    }
    let (own, labels, selector) = (own_labels(job, job.release()), job.at(LABELS), job.at("spec.selector"));
    // A Job that began without the newer pair of labels need not gain them.
    let has_newer = write.old.is_none_or(|old| own.iter().skip(2).all(|(key, _)| !old.at(LABELS)[key].is_null()));
    for (key, wanted) in own.chunks(2).take(1 + usize::from(has_newer)).flat_map(|pair| pair.iter().rev()) {
        let label = labels.key(key);
        if !label.is_set() {
            label.required(format!("must be '{wanted}'"));
        } else if label.str() != wanted {
            label.invalid_as(go::labels(&labels), format!("must be '{wanted}'"));
        }
    }
    let own: Value = own.into_iter().take(if has_newer { 4 } else { 2 }).collect();
    if controller::is_usable(&selector) && !Selector::of(&selector).matches(&own) {
        controller::refuse_selector(&selector, "`selector` not auto-generated");
    }
}

fn indexed_hostnames(job: &Check) {
    let Some(count @ 1..) = job.int("spec.completions").filter(|_| job.text("spec.completionMode") == "Indexed") else {
        return;
    };
    let (name, last) = (job.at("metadata.name"), format!("{}-{}", job.text("metadata.name"), count - 1));
    if !names::dns_label(&last, job.release()).is_empty() {
        name.invalid_as(name.str(), format!("will not able to create pod with invalid DNS label: {last}"));
    }
}

fn fixed_fields(spec: &Check, old_job: &Value) {
    let old = &old_job["spec"];
    completions(spec, old);
    if spec["selector"] != old["selector"] {
        controller::refuse_selector(&spec.at("selector"), "field is immutable");
    }
    let mut allowed = old["template"].clone();
    if old.flag("suspend") && !old_job.has("status.startTime") {
        PLACEMENT.iter().for_each(|path| _ = allowed.copy_from(&spec["template"], path));
        if is_zero(allowed.at("spec.affinity")) && is_zero(spec.value.at("template.spec.affinity")) {
            allowed.copy_from(&spec["template"], "spec.affinity");
        }
    }
    immutable_struct(&spec.at("template"), &allowed, "core.v1.PodTemplateSpec");
    for (field, definition) in [
        ("completionMode", ""),
        ("podFailurePolicy", "batch.v1.PodFailurePolicy"),
        ("backoffLimitPerIndex", ""),
        ("managedBy", ""),
        ("successPolicy", "batch.v1.SuccessPolicy"),
    ] {
        immutable_struct(&spec.at(field), &old[field], definition);
    }
}

/// An indexed Job can grow and shrink.
fn completions(spec: &Check, old: &Value) {
    let completions = spec.at("completions");
    if spec.text("completionMode") != "Indexed" {
        completions.immutable(&old["completions"]);
    } else if completions.is_set() && *completions != old["completions"] && *completions != spec["parallelism"] {
        completions.invalid("can only be modified in tandem with spec.parallelism");
    }
}
