//! Affinity to nodes and to other pods.

use crate::kinds::prelude::*;

pub(super) const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
pub(super) const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

const WEIGHT: &[Rule] = &[Within(1, 100, "must be in the range 1-100")];

pub(super) const AFFINITY: Table = &[
    ("nodeAffinity", &[Fields(TO_NODES)]),
    ("podAffinity", &[Fields(TO_PODS)]),
    ("podAntiAffinity", &[Fields(TO_PODS)]),
];

const TO_NODES: Table = &[
    (REQUIRED, &[IfSet, With(|nodes| selector::validate_node_selector(nodes, true))]),
    (PREFERRED, &[Each(&[Fields(PREFERENCE)])]),
];

const PREFERENCE: Table =
    &[("weight", WEIGHT), ("preference", &[With(|term| selector::validate_node_term(term, false))])];

const TO_PODS: Table = &[
    (REQUIRED, &[Each(&[Fields(POD_TERM)])]),
    (PREFERRED, &[Each(&[Fields(&[("weight", WEIGHT), ("podAffinityTerm", &[Fields(POD_TERM)])])])]),
];

const POD_TERM: Table = &[
    ("labelSelector", &[IfSet, With(selector::validate)]),
    ("namespaceSelector", &[IfSet, With(selector::validate)]),
    (
        "namespaces",
        &[
            IfSet,
            Called("namespace"),
            With(|all| {
                all.list("").iter().for_each(|name| all.holding(name).conforms(names::dns_label));
            }),
        ],
    ),
    ("", &[With(label_keys)]),
    ("topologyKey", &[RequiredAs("can not be empty")]),
    ("topologyKey", &[Text(names::qualified_name)]),
];

/// `matchLabelKeys` and `mismatchLabelKeys`, of a term or a spread constraint.
pub(super) fn label_keys(term: &Check) {
    let selector = term.value.at("labelSelector");
    for keys in ["matchLabelKeys", "mismatchLabelKeys"].into_iter().filter_map(|name| term.present(name)) {
        if selector.is_null() {
            keys.forbidden("must not be specified when labelSelector is not set");
        } else {
            keys.obey(&[Each(&[Text(names::qualified_name)])]);
        }
    }
    let Some(matching) = term.present("matchLabelKeys") else { return };
    // A Pod's selector has each key merged into it once by now, so only a second use is the user's own.
    let mut used: HashSet<&str> = members(&selector["matchLabels"]).map(|(key, _)| key).collect();
    for key in selector.list("matchExpressions").iter().map(|expression| expression.text("key")) {
        let position = matching.list("").iter().rposition(|listed| listed == key);
        if let (false, Some(position)) = (used.insert(key), position) {
            term.index(position).invalid_as(key, "exists in both matchLabelKeys and labelSelector");
        }
    }
    for key in matching.items().filter(|key| term.list("mismatchLabelKeys").contains(key.value)) {
        key.invalid("exists in both matchLabelKeys and mismatchLabelKeys");
    }
}

/// Adds a new Pod's own values for those keys to the selectors.
pub(super) fn merge_label_keys(pod: &mut Value, release: Release) {
    let labels = pod.at("metadata.labels").clone();
    let mut merge = |term: &mut Value| {
        for (list, operator) in [("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")] {
            let keys = term.texts(list).filter(|key| !labels[key].is_null());
            let added: Vec<Value> =
                keys.map(|key| json!({"key": key, "operator": operator, "values": [labels[key]]})).collect();
            if term.has("labelSelector") && !added.is_empty() {
                let all = [term.list("labelSelector.matchExpressions"), &added].concat();
                term.set("labelSelector.matchExpressions", all);
            }
        }
    };
    for affinity in ["podAffinity", "podAntiAffinity"] {
        pod.each(&format!("spec.affinity.{affinity}.{REQUIRED}[]"), &mut merge)
            .each(&format!("spec.affinity.{affinity}.{PREFERRED}[].podAffinityTerm"), &mut merge);
    }
    if release.has(Feature::MatchLabelKeysInPodTopologySpreadSelectorMerge) {
        pod.each("spec.topologySpreadConstraints[]", merge);
    }
}
