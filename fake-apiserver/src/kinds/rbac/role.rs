//! Role and ClusterRole.

use crate::kinds::prelude::*;
use crate::kinds::validators::segment_metadata;

pub(in crate::kinds) const ROLE: Kind = Kind {
    strategy: CREATED_BY_PUT,
    create: &[segment_metadata, rules, aggregation],
    update: &[segment_metadata, rules, aggregation, segment_metadata, rules, aggregation, metadata_update],
    ..Kind::PLAIN
};

fn rules(role: &Check, write: &Write) {
    for rule in role.at("rules").items() {
        rule.at("verbs").require_as("verbs must contain at least one value");
        let urls = rule.at("nonResourceURLs");
        if urls.is_zero() {
            rule.at("apiGroups").require_as("resource rules must supply at least one api group");
            rule.at("resources").require_as("resource rules must supply at least one resource");
        } else {
            urls.invalid_if(write.api.resource.namespaced, "namespaced rules cannot apply to non-resource URLs");
            let mixed = ["apiGroups", "resources", "resourceNames"].iter().any(|field| !rule.list(field).is_empty());
            urls.invalid_if(mixed, "rules cannot apply to both regular resources and non-resource URLs");
        }
    }
}

fn aggregation(role: &Check, _: &Write) {
    if !role.has("aggregationRule") {
        return;
    }
    let selectors = role.at("aggregationRule.clusterRoleSelectors");
    selectors.require_as("at least one clusterRoleSelector required if aggregationRule is non-nil");
    for labels in selectors.items() {
        if !labels.passes(|| selector::validate(&labels)) {
            labels.invalid_as(Value::Null, "invalid label selector.");
        }
    }
}
