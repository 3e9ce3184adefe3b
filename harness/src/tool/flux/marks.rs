//! The labels and annotations that Flux reads and writes.

use reapply_model::value::Value;

const GROUP: &str = "kustomize.toolkit.fluxcd.io";
const OWNER: [&str; 2] = ["name", "namespace"];

/// A key and a value, which count as a label or as an annotation.
pub(super) struct Mark(&'static str, &'static str);

impl Mark {
    pub const NO_PRUNE: Self = Self("prune", "disabled");
    pub const NO_RECONCILE: Self = Self("reconcile", "disabled");
    pub const IGNORE: Self = Self("ssa", "Ignore");
    pub const MERGE: Self = Self("ssa", "Merge");
    pub const IF_NOT_PRESENT: Self = Self("ssa", "IfNotPresent");
    pub const FORCE: Self = Self("force", "enabled");

    pub fn is_on(&self, object: &Value) -> bool {
        let key = format!("{GROUP}/{}", self.0);
        let mut values = ["labels", "annotations"].into_iter().filter_map(|map| object["metadata"][map][&key].as_str());
        values.any(|value| value.eq_ignore_ascii_case(self.1))
    }
}

/// The name and namespace of the Kustomization that applied it last.
pub(super) fn owner(live: &Value) -> Option<[String; 2]> {
    let [name, namespace] = OWNER.map(|key| live["metadata"]["labels"][format!("{GROUP}/{key}")].as_str());
    Some([name?.to_owned(), namespace?.to_owned()])
}

pub(super) fn set_owner(object: &mut Value, owner: &[String; 2]) {
    let labels = &mut object["metadata"]["labels"];
    // Anything else is left for the server to refuse.
    if labels.is_null() || labels.is_object() {
        OWNER.iter().zip(owner).for_each(|(key, value)| labels[format!("{GROUP}/{key}")] = value.as_str().into());
    }
}
