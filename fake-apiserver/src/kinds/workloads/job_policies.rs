//! When a Job fails, succeeds, and replaces a pod.

use crate::kinds::prelude::*;

pub(super) fn validate(spec: &Check) {
    let failures = spec.at("podFailurePolicy.rules");
    failures.obey(&[MaxItems(20)]);
    failures.items().for_each(|rule| failure_rule(&rule, spec));
    if let Some(policy) = spec.present("successPolicy") {
        if spec.text("completionMode") == "Indexed" {
            let rules = policy.at("rules");
            rules.obey(&[RequiredAs("at least one rules must be specified when the successPolicy is specified")]);
            rules.obey(&[MaxItems(20)]);
            rules.items().for_each(|rule| success_rule(&rule, spec.at("completions").number()));
        } else {
            policy.invalid_as(go::shown(&policy, "batch.v1.SuccessPolicy"), "requires indexed completion mode");
        }
    }
    let replacements: &[&str] =
        if spec.has("podFailurePolicy") { &["Failed"] } else { &["Failed", "TerminatingOrFailed"] };
    spec.at("podReplacementPolicy").obey(&[IfSet, OneOf(replacements)]);
}

fn choice(field: &Check, choices: &[&str]) {
    let listed = choices.iter().map(|choice| quote(choice)).join(" ");
    field.obey(&[RequiredAs(&format!("valid values: [{listed}]")), OneOf(choices)]);
}

fn failure_rule(rule: &Check, spec: &Value) {
    let action = rule.at("action");
    if action.str() == "FailIndex" && !spec.has("backoffLimitPerIndex") {
        action.invalid("requires the backoffLimitPerIndex to be set");
    }
    choice(&action, &["Count", "FailIndex", "FailJob", "Ignore"]);
    if let Some(codes) = rule.present("onExitCodes") {
        exit_codes(&codes, spec.at("template.spec"));
    }
    let patterns = rule.at("onPodConditions");
    patterns.obey(&[MaxItems(20)]);
    for pattern in patterns.items() {
        pattern.at("type").conforms(names::qualified_name);
        choice(&pattern.at("status"), &["False", "True", "Unknown"]);
    }
    let refuse = |why| rule.invalid_as(crate::rules::Shown::Nothing, why);
    match (rule.has("onExitCodes"), patterns.is_zero()) {
        (true, false) => refuse("specifying both OnExitCodes and OnPodConditions is not supported"),
        (false, true) => refuse("specifying one of OnExitCodes and OnPodConditions is required"),
        _ => {}
    }
}

fn exit_codes(requirement: &Check, pod: &Value) {
    choice(&requirement.at("operator"), &["In", "NotIn"]);
    let mut containers = pod.list("containers").iter().chain(pod.list("initContainers"));
    if let Some(name) = requirement.present("containerName")
        && !containers.any(|container| container.text("name") == name.str())
    {
        name.invalid("must be one of the container or initContainer names in the pod template");
    }
    let values = requirement.at("values");
    let codes: Vec<i64> = values.list("").iter().filter_map(Value::as_i64).collect();
    if codes.is_empty() {
        values.invalid_as(go::numbers(&values), "at least one value is required");
    }
    values.obey(&[MaxItems(255)]);
    let mut taken = HashSet::new();
    for code in values.items() {
        if code.number() == 0 && requirement.text("operator") == "In" {
            code.invalid("must not be 0 for the In operator");
        }
        if !taken.insert(code.number()) {
            code.duplicate(code.number());
        }
    }
    if !codes.is_sorted() {
        values.invalid_as(go::numbers(&values), "must be ordered");
    }
}

fn success_rule(rule: &Check, completions: i64) {
    let (indexes, count) = (rule.at("succeededIndexes"), rule.at("succeededCount"));
    if !indexes.is_set() && !count.is_set() {
        rule.required("at least one of succeededCount or succeededIndexes must be specified");
    }
    indexes.obey(&[MaxBytes(0x10000)]);
    let listed = count_indexes(indexes.str(), completions).unwrap_or_else(|why| {
        indexes.invalid(format!("error parsing succeededIndexes: {why}"));
        0
    });
    count.non_negative();
    if count.is_set() && count.number() > completions {
        count.invalid(format!("must be less than or equal to {completions} (the number of specified completions)"));
    }
    if indexes.is_set() && count.number() > listed {
        count.invalid(format!(
            "must be less than or equal to {listed} (the number of indexes in the specified succeededIndexes field)"
        ));
    }
}

/// The intervals in a list such as `1,3-5`, which must rise and stay below `completions`.
pub(super) fn intervals(list: &str, completions: i64) -> Result<Vec<(i64, i64)>, String> {
    let mut found: Vec<(i64, i64)> = Vec::new();
    for fragment in list.split(',').filter(|_| !list.is_empty()) {
        let index = |text: &str| match text.parse() {
            Ok(index) if index < completions => Ok(index),
            Ok(_) => Err(format!("too large index: {}", quote(text))),
            Err(_) => Err(format!("cannot convert string to integer for index: {}", quote(text))),
        };
        let rising = |previous: i64, current: i64| match previous < current {
            true => Ok(current),
            false => Err(format!("non-increasing order, previous: {previous}, current: {current}")),
        };
        let interval = match fragment.split('-').collect::<Vec<_>>()[..] {
            [only] => (index(only)?, index(only)?),
            [first, last] => (index(first)?, rising(index(first)?, index(last)?)?),
            _ => {
                return Err(format!(
                    "the fragment {} violates the requirement that an index interval can have at most two parts separated by '-'",
                    quote(fragment)
                ));
            }
        };
        rising(found.last().map_or(-1, |(_, last)| *last), interval.0)?;
        found.push(interval);
    }
    Ok(found)
}

fn count_indexes(list: &str, completions: i64) -> Result<i64, String> {
    Ok(intervals(list, completions)?.into_iter().map(|(first, last)| last - first + 1).sum())
}
