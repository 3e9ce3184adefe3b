//! StorageClass and VolumeAttributesClass.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::Value;

use crate::kinds::fields::{Field, annotation, deprecated_node_label};
use crate::kinds::kind::{Kind, RETURNED_BY_DELETE, metadata_update, old, subdomain_metadata};
use crate::kinds::print::{AGE, Cell, NAME, column, count};
use crate::rules::{Check, Edit, Write, names};
use crate::schema::Release;

pub(super) const DEFAULT_MARKS: [&str; 2] =
    ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];

pub(in crate::kinds) const STORAGE_CLASS: Kind = Kind {
    facts: RETURNED_BY_DELETE,
    default: |class, _| _ = class.fill("reclaimPolicy", "Delete").fill("volumeBindingMode", "Immediate"),
    create: &[subdomain_metadata, provisioning, topologies],
    update: &[subdomain_metadata, provisioning, topologies, metadata_update, fixed_provisioning],
    columns: &[
        column("Name", Cell::From(marked_name)).named(),
        column("Provisioner", Cell::Text("provisioner")),
        column("ReclaimPolicy", Cell::Text("reclaimPolicy")).since(17),
        column("VolumeBindingMode", Cell::Text("volumeBindingMode")).since(17),
        column("AllowVolumeExpansion", Cell::Flag("allowVolumeExpansion")).since(17),
        AGE,
    ],
    ..Kind::PLAIN
};

pub(in crate::kinds) const ATTRIBUTES_CLASS: Kind = Kind {
    facts: RETURNED_BY_DELETE,
    admit: |class, _| crate::kinds::fields::include(class, "metadata.finalizers", "kubernetes.io/vac-protection"),
    create: &[subdomain_metadata, attributes],
    update: &[subdomain_metadata, attributes, subdomain_metadata, attributes, metadata_update, |class, write| {
        fixed(class, write, &["driverName", "parameters"])
    }],
    columns: &[NAME, column("DriverName", Cell::Text("driverName")), AGE],
    ..Kind::PLAIN
};

fn marked_name(class: &Value) -> String {
    let is_default = DEFAULT_MARKS.iter().any(|mark| annotation(class, mark) == Some("true"));
    format!("{}{}", class.text("metadata.name"), if is_default { " (default)" } else { "" })
}

fn provisioner(name: &str, release: Release) -> Vec<String> {
    names::qualified_name(&name.to_lowercase(), release)
}

fn provisioning(class: &Check, _: &Write) {
    class.at("provisioner").required_as(provisioner);
    parameters(&class.at("parameters"));
    if !class.text("reclaimPolicy").is_empty() {
        class.at("reclaimPolicy").one_of(&["Delete", "Retain"]);
    }
    class.at("volumeBindingMode").one_of(&["Immediate", "WaitForFirstConsumer"]);
}

fn attributes(class: &Check, _: &Write) {
    class.at("driverName").required_as(provisioner);
    parameters(&class.at("parameters"));
    class.at("parameters").demand("must contain at least one key/value pair");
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
            if let Some(advice) = deprecated_node_label(key.str()).filter(|_| class.release().since(27)) {
                key.warn(advice);
            }
        }
        let earlier = terms.entry(meaning).or_default();
        (0..*earlier).for_each(|_| expressions.duplicate(""));
        *earlier += 1;
    }
}

fn fixed(class: &Check, write: &Write, fields: &[&str]) {
    for field in fields {
        class.at(field).forbid_if(class[field] != old(write)[field], &format!("updates to {field} are forbidden."));
    }
}

fn fixed_provisioning(class: &Check, write: &Write) {
    fixed(class, write, &["parameters", "provisioner", "reclaimPolicy"]);
    class.at("volumeBindingMode").immutable(&old(write)["volumeBindingMode"]);
}
