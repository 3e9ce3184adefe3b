//! `x-kubernetes-map-type`, `x-kubernetes-list-type` and `x-kubernetes-list-map-keys`.

use std::collections::HashSet;

use super::keywords::demand;
use crate::crd::schema::{LIST_KEYS, LIST_TYPE, MAP_TYPE};
use crate::rules::{Check, Edit};

pub(super) fn validate(node: &Check) {
    let relations =
        [(MAP_TYPE, "object", &["atomic", "granular"][..]), (LIST_TYPE, "array", &["atomic", "set", "map"])];
    for (extension, wanted, choices) in relations.into_iter().filter(|(extension, ..)| node.has(extension)) {
        if node.text("type") != wanted {
            demand(&node.at("type"), &format!("must be {wanted} if {extension} is specified"));
        } else if node.text(extension) == "set" && extension == LIST_TYPE {
            require_atomic(&node.at("items"));
        }
        node.at(extension).one_of(choices);
    }
    let (relation, items) = (node.text(LIST_TYPE), node.at("items"));
    if relation == "map" {
        validate_keys(node);
    } else if node.has(LIST_KEYS) {
        demand(&node.at(LIST_TYPE), &format!("must be map if {LIST_KEYS} is non-empty"));
    }
    if items.flag("nullable") && ["set", "map"].contains(&relation) {
        items.at("nullable").forbidden(format!("cannot be nullable when {LIST_TYPE} is {relation}"));
    }
    let properties = items.at("properties");
    for name in node.list(LIST_KEYS).iter().filter(|_| relation == "map") {
        let key = properties.key(name.text(""));
        if key.is_set() && !key.has("default") && !items.list("required").contains(name) {
            key.at("default").required(format!(
                "this property is in {LIST_KEYS}, so it must have a default or be a required property"
            ));
        }
        if key.flag("nullable") {
            key.at("nullable").forbidden(format!("this property is in {LIST_KEYS}, so it cannot be nullable"));
        }
    }
}

fn require_atomic(items: &Check) {
    let extension = match items.text("type") {
        "array" if items.has(LIST_TYPE) => LIST_TYPE,
        "object" => MAP_TYPE,
        _ => return,
    };
    if items.text(extension) != "atomic" {
        // The real message shows the list type, whichever is at fault.
        items
            .at(extension)
            .invalid_as(items[LIST_TYPE].clone(), format!("must be atomic as item of a list with {LIST_TYPE}=set"));
    }
}

fn validate_keys(list: &Check) {
    let (keys, items) = (list.at(LIST_KEYS), list.at("items"));
    if keys.is_zero() {
        keys.required(format!("must not be empty if {LIST_TYPE} is map"));
    }
    if !items.is_object() {
        let how_many = if items.is_set() { "only have a single" } else { "have a" };
        return demand(&items, &format!("must {how_many} schema if {LIST_TYPE} is map"));
    }
    if items.text("type") != "object" {
        return items
            .at("type")
            .invalid_as(items.text("type"), format!("must be object if parent array's {LIST_TYPE} is map"));
    }
    let (properties, mut seen) = (items.at("properties"), HashSet::new());
    for name in keys.list("").iter().map(|name| name.text("")) {
        let key = properties.key(name);
        if !key.is_set() {
            keys.invalid("entries must all be names of item properties");
        } else if ["array", "object"].contains(&key.text("type")) {
            key.at("type").invalid_as("object", format!("must be a scalar type if parent array's {LIST_TYPE} is map"));
        }
        keys.invalid_if(!seen.insert(name), "must not contain duplicate entries");
    }
}
