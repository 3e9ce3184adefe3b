//! The spec of a Job, or of a CronJob's Jobs.

use super::{controller, job_policies};
use crate::kinds::fields::domain_prefixed_path;
use crate::kinds::pod::spec;
use crate::kinds::prelude::*;

const NUMBERS: Table = &[
    ("parallelism", &[NonNegative]),
    ("completions", &[NonNegative]),
    ("activeDeadlineSeconds", &[NonNegative]),
    ("backoffLimit", &[NonNegative]),
    ("ttlSecondsAfterFinished", &[NonNegative]),
    ("backoffLimitPerIndex", &[NonNegative]),
    ("maxFailedIndexes", &[NonNegative]),
];

/// The most indexes whose failures are all recorded.
const MANY_INDEXES: i64 = 100_000;

pub(super) fn default_patterns(spec: &mut Value) {
    spec.each("podFailurePolicy.rules[].onPodConditions[]", |pattern| _ = pattern.fill_zero("status", "True"));
}

pub(super) fn validate_with_selector(spec: &Check) {
    validate(spec);
    spec.at("selector").obey(&[Present(""), With(selector::validate)]);
    if controller::is_usable(&spec["selector"]) {
        controller::selects_template(spec);
    }
}

pub(super) fn validate(spec: &Check) {
    spec.follow(NUMBERS);
    if spec.has("maxFailedIndexes") {
        spec.at("backoffLimitPerIndex").obey(&[Present("when maxFailedIndexes is specified")]);
    }
    spec.follow(&[
        ("managedBy", &[IfSet, With(domain_prefixed_path), MaxBytes(63)]),
        ("completionMode", &[IfSet, OneOf(&["NonIndexed", "Indexed"])]),
    ]);
    if spec.text("completionMode") == "Indexed" {
        indexed(spec);
    } else if matches!(spec["completionMode"].as_str(), None | Some("NonIndexed")) {
        for field in ["backoffLimitPerIndex", "maxFailedIndexes"].into_iter().filter_map(|name| spec.present(name)) {
            field.invalid("requires indexed completion mode");
        }
    }
    job_policies::validate(spec);
    spec::template(&spec.at("template"));
    let restart = spec.at("template.spec.restartPolicy");
    match restart.str() {
        "Always" if spec.release().has(Feature::JobRestartPolicyRequired) => {
            restart.required(r#"valid values: "OnFailure", "Never""#)
        }
        "OnFailure" if spec.has("podFailurePolicy") => {
            restart.invalid(r#"only "Never" is supported when podFailurePolicy is specified"#);
        }
        _ => restart.one_of(&["OnFailure", "Never"]),
    }
}

fn indexed(spec: &Check) {
    let (completions, parallelism, failed) =
        (spec.at("completions"), spec.at("parallelism"), spec.at("maxFailedIndexes"));
    let at_most = |field: &Check, most: i64, when: &str| {
        if field.number() > most {
            field.invalid(format!("must be less than or equal to {most}{when}"));
        }
    };
    completions.obey(&[Present("when completion mode is Indexed")]);
    at_most(&parallelism, MANY_INDEXES, " when completion mode is Indexed");
    if completions.is_set() && failed.is_set() && failed.number() > completions.number() {
        failed.invalid("must be less than or equal to completions");
    }
    at_most(&failed, MANY_INDEXES, "");
    if completions.number() > MANY_INDEXES && spec.has("backoffLimitPerIndex") {
        let when = format!(" when completions are above {MANY_INDEXES} and used with backoff limit per index");
        failed.obey(&[Present(&format!("must be specified{when}"))]);
        at_most(&parallelism, 10_000, &when);
        at_most(&failed, 10_000, &when);
    }
}
