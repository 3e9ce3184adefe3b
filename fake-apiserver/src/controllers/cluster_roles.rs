//! ClusterRoles that gather the rules of others.

use std::collections::HashSet;

use crate::controllers::prelude::*;
use crate::rules::Feature;

pub(super) fn is_aggregated(role: &Object) -> bool {
    role.body.has("aggregationRule")
}

pub(super) fn aggregate(api: &mut Api, role: &Object) -> Result<(), Status> {
    if !is_aggregated(role) {
        return Ok(());
    }
    let (mut rules, mut seen) = (Vec::<Value>::new(), HashSet::new());
    for selector in role.body.list("aggregationRule.clusterRoleSelectors").iter().map(Selector::of) {
        let others = api.list(api::CLUSTER_ROLES, "").filter(|other| other.name() != role.name());
        let parts = others.filter(|other| selector.matches(other.body.at("metadata.labels")));
        rules.extend(parts.flat_map(|part| part.body.list("rules")).filter(|rule| seen.insert(*rule)).cloned());
    }
    if rules == role.body.list("rules") {
        Ok(())
    } else if api.release().has(Feature::AggregationByApply) {
        let fields = if rules.is_empty() { json!({}) } else { json!({"rules": rules}) };
        api.by("clusterrole-aggregation-controller").apply(role, fields)
    } else {
        api.set(role, "rules", rules)
    }
}
