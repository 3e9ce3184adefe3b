//! StorageClass and VolumeAttributesClass.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use reapply_model::facts::Mutability;

use super::DEFAULT_MARKS;
use crate::kinds::fields::deprecated_node_label;
use crate::kinds::prelude::*;
use crate::kinds::print::count;
use crate::kinds::validators::listed_as;

pub(in crate::kinds) const STORAGE_CLASS: Kind = Kind {
    strategy: RETURNED_BY_DELETE,
    default: |class, _| _ = class.fill("reclaimPolicy", "Delete").fill("volumeBindingMode", "Immediate"),
    create: &[subdomain_metadata, provisioning, topologies],
    update: &[subdomain_metadata, provisioning, topologies, metadata_update, fixed, immutable_fields],
    columns: &[
        column("Name", Cell::From(marked_name)).named(),
        column("Provisioner", Cell::Text("provisioner")),
        column("ReclaimPolicy", Cell::Text("reclaimPolicy")).since(Feature::StorageClassColumns),
        column("VolumeBindingMode", Cell::Text("volumeBindingMode")).since(Feature::StorageClassColumns),
        column("AllowVolumeExpansion", Cell::Flag("allowVolumeExpansion")).since(Feature::StorageClassColumns),
        AGE,
    ],
    ..Kind::PLAIN
};

pub(in crate::kinds) const ATTRIBUTES_CLASS: Kind = Kind {
    strategy: RETURNED_BY_DELETE,
    create: &[subdomain_metadata, attributes],
    update: &[subdomain_metadata, attributes, metadata_update, fixed, subdomain_metadata, attributes],
    columns: &[NAME, column("DriverName", Cell::Text("driverName")), AGE],
    ..Kind::PLAIN
};

fn marked_name(class: &Value) -> String {
    let is_default = DEFAULT_MARKS.iter().any(|mark| class.annotation(mark) == Some("true"));
    format!("{}{}", class.text("metadata.name"), if is_default { " (default)" } else { "" })
}

/// The message has it in lower case too.
fn provisioner(name: &Check) {
    name.holding(&name.str().to_lowercase().into()).conforms(names::qualified_name);
}

fn provisioning(class: &Check, _: &Write) {
    class.follow(&[("provisioner", &[Required, With(provisioner)]), ("parameters", &[With(parameters)])]);
    if !class.text("reclaimPolicy").is_empty() {
        class.at("reclaimPolicy").one_of(&["Delete", "Retain"]);
    }
    class.at("volumeBindingMode").one_of(&["Immediate", "WaitForFirstConsumer"]);
}

fn attributes(class: &Check, _: &Write) {
    class.follow(&[
        ("driverName", &[Required, With(provisioner)]),
        ("parameters", &[With(parameters)]),
        ("parameters", &[RequiredAs("must contain at least one key/value pair")]),
    ]);
}

fn parameters(parameters: &Check) {
    if count(parameters) > 512 {
        return parameters.too_long(512);
    }
    if parameters.get("").is_some() {
        parameters.invalid_as("", "field can not be empty.");
    }
    if parameters.entries().map(|(key, value)| key.len() + value.str().len()).sum::<usize>() > 256 * 1024 {
        parameters.too_long(256 * 1024);
    }
}

fn topologies(class: &Check, _: &Write) {
    // The real server starts with as many empty terms as there are terms, so an empty term is a duplicate.
    let mut terms = HashMap::from([(BTreeMap::new(), class.list("allowedTopologies").len())]);
    for term in class.at("allowedTopologies").items() {
        let (expressions, mut meaning) = (term.at("matchLabelExpressions"), BTreeMap::new());
        for expression in expressions.items() {
            let (key, values, mut seen) = (expression.at("key"), expression.at("values"), HashSet::new());
            values.require();
            values.items().for_each(|value| value.distinct(&mut seen));
            key.conforms(names::qualified_name);
            if meaning.insert(key.str().to_owned(), BTreeSet::from_iter(seen)).is_some() {
                key.duplicate(key.str());
            }
            if let Some(advice) = deprecated_node_label(key.str(), key.release())
                .filter(|_| class.release().has(Feature::TopologyLabelWarnings))
            {
                key.warn(advice);
            }
        }
        let earlier = terms.entry(meaning).or_default();
        (0..*earlier).for_each(|_| expressions.duplicate(""));
        *earlier += 1;
    }
}

fn fixed(class: &Check, write: &Write) {
    for field in listed_as(Mutability::Restricted, write) {
        let new = class.at(field);
        new.forbid_if(new.differs_exactly(&old(write)[field]), &format!("updates to {field} are forbidden."));
    }
}
