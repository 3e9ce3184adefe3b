//! ConfigMap.

use reapply_model::facts::{Mutability, STRING_DATA};

use crate::kinds::prelude::*;
use crate::kinds::print::count;
use crate::kinds::validators::listed_as;

pub(super) const SIZE_LIMIT: usize = 1024 * 1024;

pub(in crate::kinds) const CONFIG_MAP: Kind = Kind {
    create: &[subdomain_metadata, data],
    update: &[metadata_update, frozen, subdomain_metadata, data],
    columns: &[
        NAME,
        column("Data", Cell::Versioned(|map, _, _| (count(&map["data"]) + count(&map["binaryData"])).into())),
        AGE,
    ],
    ..Kind::PLAIN
};

fn data(map: &Check, _: &Write) {
    let mut size = 0;
    for (key, entry) in map.at("data").entries() {
        validate_key(key, &entry);
        if !map["binaryData"][key].is_null() {
            entry.invalid_as(key, "duplicate of key present in binaryData");
        }
        size += entry.str().len();
    }
    for (key, entry) in map.at("binaryData").entries() {
        validate_key(key, &entry);
        size += decoded_length(entry.str());
    }
    if size > SIZE_LIMIT {
        map.key("").too_long(SIZE_LIMIT);
    }
}

pub(super) fn validate_key(key: &str, entry: &Check) {
    names::config_map_key(key, entry.release()).into_iter().for_each(|complaint| entry.invalid_as(key, complaint));
}

pub(super) fn decoded_length(base64: &str) -> usize {
    base64.trim_end_matches('=').len() * 3 / 4
}

/// What `immutable: true` does to a ConfigMap or a Secret.
pub(super) fn frozen(object: &Check, write: &Write) {
    if old(write).flag("immutable") {
        for field in listed_as(Mutability::Restricted, write) {
            let new = object.at(field);
            let changed = match field {
                // It has been moved into `data`.
                STRING_DATA => false,
                // A default makes a missing map an empty one.
                "data" if object["kind"] == "ConfigMap" => *new.value != old(write)[field],
                _ => new.differs_exactly(&old(write)[field]),
            };
            new.forbid_if(changed, "field is immutable when `immutable` is set");
        }
    }
}
