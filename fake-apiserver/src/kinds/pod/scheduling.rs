//! Tolerations, scheduling gates and topology spread.

use super::affinity;
use crate::kinds::prelude::*;

const POSITIVE: &[Rule] = &[Within(1, i64::MAX, "must be greater than zero")];

const INCLUSION_POLICY: &[Rule] = &[IfSet, OneOf(&["Honor", "Ignore"])];

pub(crate) fn toleration(toleration: &Check) {
    let (operator, effect) = (toleration.at("operator"), toleration.at("effect"));
    toleration.at("key").obey(&[IfGiven, Text(names::qualified_name)]);
    if !toleration.has("key") && operator.str() != "Exists" {
        operator
            .invalid_text("operator must be Exists when `key` is empty, which means \"match all values and all keys\"");
    }
    if toleration.has("tolerationSeconds") && effect.str() != "NoExecute" {
        effect.invalid_text("effect must be 'NoExecute' when `tolerationSeconds` is set");
    }
    match operator.str() {
        "" | "Equal" => {
            let complaints = names::label_value(toleration.text("value"), toleration.release());
            if !complaints.is_empty() {
                operator.invalid_as(toleration.text("value"), complaints.join(";"));
            }
        }
        "Exists" if toleration.has("value") => {
            let (value, whole) = (toleration.text("value").into(), go::shown(toleration, "core.v1.Toleration"));
            let shown = if toleration.release().has(Feature::TolerationValueInErrors) { value } else { whole };
            operator.invalid_as(shown, "value must be empty when `operator` is 'Exists'");
        }
        _ => operator.one_of(&["Equal", "Exists"]),
    }
    effect.obey(&[IfGiven, OneOf(&["NoSchedule", "PreferNoSchedule", "NoExecute"])]);
}

pub(super) fn gates(gates: &Check) {
    let mut taken = HashSet::new();
    for gate in gates.items() {
        gate.holding(&gate["name"]).conforms(names::qualified_name);
        if !taken.insert(gate.text("name").to_owned()) {
            gate.duplicate(gate.text("name"));
        }
    }
}

pub(super) fn spread(constraints: &Check) {
    for (index, constraint) in constraints.items().enumerate() {
        constraint.follow(&[
            ("maxSkew", POSITIVE),
            ("topologyKey", &[RequiredAs("can not be empty")]),
            ("whenUnsatisfiable", &[OneOf(&["DoNotSchedule", "ScheduleAnyway"])]),
        ]);
        let (key, action) = (constraint.text("topologyKey"), constraint.text("whenUnsatisfiable"));
        let mut later = constraints.list("").iter().skip(index + 1);
        if later.any(|other| other.text("topologyKey") == key && other.text("whenUnsatisfiable") == action) {
            constraint.at("{topologyKey, whenUnsatisfiable}").duplicate(format!("{{{key}, {action}}}"));
        }
        if let Some(domains) = constraint.present("minDomains") {
            domains.obey(POSITIVE);
            if action != "DoNotSchedule" {
                domains.invalid(format!("can only use minDomains if whenUnsatisfiable=DoNotSchedule, not {action}"));
            }
        }
        constraint.follow(&[("nodeAffinityPolicy", INCLUSION_POLICY), ("nodeTaintsPolicy", INCLUSION_POLICY)]);
        if constraint.release().has(Feature::MatchLabelKeysInPodTopologySpreadSelectorMerge) {
            affinity::label_keys(&constraint);
        } else {
            unselected_label_keys(&constraint);
        }
        let selected = constraint.at("labelSelector");
        selected.obey(&[IfSet, Since(Feature::SelectorValueValidation), With(selector::validate)]);
    }
}

/// Before the server merged `matchLabelKeys` into the selector, the two could share no key.
fn unselected_label_keys(constraint: &Check) {
    let Some(keys) = constraint.present("matchLabelKeys") else { return };
    let selector = constraint.value.at("labelSelector");
    keys.forbid_if(selector.is_null(), "must not be specified when labelSelector is not set");
    for key in keys.items() {
        key.conforms(names::qualified_name);
        if !selector["matchLabels"][key.str()].is_null()
            || selector.list("matchExpressions").iter().any(|expression| expression.text("key") == key.str())
        {
            key.invalid("exists in both matchLabelKeys and labelSelector");
        }
    }
}
