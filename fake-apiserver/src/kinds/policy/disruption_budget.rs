//! PodDisruptionBudget.

use crate::kinds::fields::conditions;
use crate::kinds::prelude::*;
use crate::kinds::workloads::rollout;
use go::shown;

const COUNTS: [&str; 4] = ["disruptionsAllowed", "currentHealthy", "desiredHealthy", "expectedPods"];

pub(in crate::kinds) const DISRUPTION_BUDGET: Kind = Kind {
    strategy: Strategy { unconditional_update: false, ..GENERATIONS },
    convert,
    create: &[spec],
    update: &[spec],
    subresource: &[status],
    columns: &[
        NAME,
        column("Min Available", Cell::From(|budget| bound(budget, "spec.minAvailable"))),
        column("Max Unavailable", Cell::From(|budget| bound(budget, "spec.maxUnavailable"))),
        column("Allowed Disruptions", Cell::Number("status.disruptionsAllowed")).of("integer"),
        AGE,
    ],
    ..Kind::PLAIN
};

/// An empty selector matches every pod in `v1`, and none in `v1beta1`. Each version has a stand-in for the other's.
fn convert(budget: &mut Value, _: Api, to: Api) {
    let stand_in = |operator| json!({"matchExpressions": [{"key": "pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match", "operator": operator}]});
    let (ours, theirs) =
        if to.resource.version == "v1" { ("DoesNotExist", "Exists") } else { ("Exists", "DoesNotExist") };
    budget.each("spec.selector", |selector| {
        if *selector == json!({}) {
            *selector = stand_in(theirs);
        } else if *selector == stand_in(ours) {
            *selector = json!({});
        }
    });
}

fn spec(budget: &Check, write: &Write) {
    let spec = budget.at("spec");
    if spec.has("minAvailable") && spec.has("maxUnavailable") {
        let definition = format!("policy.{}.PodDisruptionBudgetSpec", write.api.resource.version);
        spec.invalid_as(shown(&spec, &definition), "minAvailable and maxUnavailable cannot be both set");
    }
    for bound in ["minAvailable", "maxUnavailable"].map(|field| spec.at(field)) {
        rollout::amount(&bound);
        rollout::at_most_all(&bound);
    }
    selector::validate(&spec.at("selector"));
    spec.at("unhealthyPodEvictionPolicy").obey(&[IfSet, OneOf(&["AlwaysAllow", "IfHealthyBudget"])]);
}

fn status(budget: &Check, write: &Write) {
    let status = budget.at("status");
    conditions(&status.at("conditions"));
    if write.api.resource.version == "v1" {
        COUNTS.iter().for_each(|count| status.at(count).non_negative());
    }
}

fn bound(budget: &Value, path: &str) -> String {
    if budget.has(path) { crate::kinds::print::plain(budget.at(path)) } else { "N/A".to_owned() }
}
