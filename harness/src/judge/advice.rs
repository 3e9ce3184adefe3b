//! What to tell people about each cause.

use super::Cause;

pub(crate) struct Advice {
    pub name: &'static str,
    pub why: &'static str,
    pub remedy: &'static str,
    /// The scenario of the catalogue that shows it, if one does.
    pub scenario: Option<&'static str>,
}

/// Each cause with its name, its scenario, why it happens and what to do.
#[rustfmt::skip]
const ADVICE: &[(Cause, &str, &str, &str, &str)] = &[
    (Cause::Created, "created", "args-survive-create",
     "The object was not made by an apply, so there is no record that the field was yours to remove.",
     "Apply OLD once before NEW, or set the field to null in NEW."),
    (Cause::HandOver, "hand-over", "key-goes-after-leaving-client-side",
     "An earlier installer still owns the field, and a tool removes only what it alone owns.",
     "Remove the field with a patch, or drop the old installer's entry from managedFields."),
    (Cause::DuplicateKey, "duplicate-key", "duplicate-env-deletes-variable",
     "A list has two items with one key, and a merge cannot tell them apart.",
     "Keep one item for each key. To get out of a duplicate, replace the object once."),
    (Cause::SharedMergeKey, "shared-merge-key", "service-port-gains-udp",
     "Two items differ only in a key that a strategic merge patch does not know, as ports do in protocol.",
     "Apply server-side, or replace the object."),
    (Cause::StringData, "string-data", "string-data-key-goes",
     "The server moves stringData into data, where the tool does not look for it.",
     "Write data, in base64."),
    (Cause::ServiceAccountAlias, "service-account-alias", "service-account-name-goes",
     "The server fills serviceAccountName and its old alias, serviceAccount, in from each other.",
     "Write the name that you want, such as default, into both."),
    (Cause::KeptByServer, "kept-by-server", "",
     "The server keeps this field as it is, whatever an update says.",
     "Delete the object, and apply it again."),
    (Cause::OthersField, "others-field", "last-label-goes-alone",
     "Another manager's field went with the map or the list around it.",
     "Keep the map or the list in NEW, even if it is empty, or apply server-side."),
    (Cause::Drift, "drift", "manual-edit-is-put-back",
     "Someone changed the field on the cluster, and the tool did not put it back.",
     "Undo the change by hand, or use a tool that compares with the live object."),
    (Cause::Order, "order", "reordered-env-is-reordered",
     "The items ended up in another order than NEW has, and their order has a meaning.",
     "Replace the object, or do not depend on the order."),
    (Cause::ExplicitNull, "explicit-null", "null-annotation-spares-the-others",
     "A null in the manifest means one thing on a create and another in a patch.",
     "Leave the field out, or give it a value."),
    (Cause::Emptied, "emptied", "emptied-object-stays-an-object",
     "Server-side apply turns a struct into null when its manager stops applying its last member.",
     "Apply NEW a second time, or leave the empty struct out."),
    (Cause::Inherited, "inherited", "dropped-ip-family-policy-goes",
     "The server keeps this field's old value when an update has none.",
     "Write the value that you want into NEW."),
    (Cause::LargeInteger, "large-integer", "large-integer-keeps-its-digits",
     "The tool reads numbers as floats, which rounds anything above 2^53.",
     "Apply server-side, or hold the number in a string."),
    (Cause::NotStored, "not-stored", "",
     "The server does not store this field: the kind's schema lacks it, or its feature is off.",
     "Check the field's spelling and place, and the release given with --kubernetes."),
    (Cause::DefaultIsKept, "default-is-kept", "",
     "The server filled this default in for OLD, and nothing takes it out again.",
     "Write the value that you want into NEW."),
    (Cause::NotPruned, "not-pruned", "dropped-object-is-pruned",
     "NEW does not have this object, and the tool did not delete it.",
     "Delete it by hand, or use a tool that prunes."),
    (Cause::Immutable, "immutable", "selector-gains-a-label",
     "The server does not let this field change, or not in this way.",
     "Keep the old value, or delete the object and apply it again."),
    (Cause::StoredVersion, "stored-version", "crd-drops-its-old-version",
     "Objects may still be stored in a version that NEW drops.",
     "Write each object again, and then take the version out of status.storedVersions."),
    (Cause::Conflict, "conflict", "probe-changes-under-new-manager",
     "Another manager owns the field, with another value.",
     "Force the apply once, or leave the field out of NEW."),
    (Cause::Union, "union", "strategy-changes-to-recreate",
     "The old one of two fields that exclude each other stays beside the new one.",
     "Set the old field to null in NEW, or remove it with a patch first."),
    (Cause::ClashingItem, "clashing-item", "created-service-is-renumbered",
     "An old item of a list stays beside its successor, and the two clash.",
     "Remove the old item with a patch first."),
    (Cause::AnnotationTooLong, "annotation-too-long", "large-crd-applies",
     "The last-applied annotation, a copy of the manifest, is over the limit of 256 KiB.",
     "Apply server-side."),
    (Cause::NotAdopted, "not-adopted", "kubectl-object-is-adopted",
     "The tool does not take over an object that it did not install.",
     "Add the tool's ownership labels, or pass its flag for taking ownership."),
    (Cause::ZeroValue, "zero-value", "crd-never-unchanged",
     "The server drops or replaces this empty value, so the tool sends it again each time.",
     "Leave the field out of the manifest."),
    (Cause::EmptyCollection, "empty-collection", "empty-map-writes-nothing",
     "The server drops this empty map or list, but takes each apply that has it for a change.",
     "Leave the field out of the manifest."),
    (Cause::Quantity, "quantity", "respelled-quantities-are-unchanged",
     "The server spells the quantity in its own way, so the tool sends it again each time.",
     "Write it as the server does."),
    (Cause::DefaultsInList, "defaults-in-list", "defaults-in-list-items-are-unchanged",
     "The list is sent whole, and its items lack the defaults that the server gave them.",
     "Write the defaults into the manifest."),
    (Cause::DefaultInUnion, "default-in-union", "strategy-with-defaults-is-unchanged",
     "The patch clears the members of a union that the manifest lacks, and the server fills a default in again.",
     "Write the default into the manifest, or leave the whole union out."),
    (Cause::AlwaysSent, "always-sent", "budget-is-unchanged",
     "The field's patch strategy is replace, which puts it in every patch.",
     "Apply server-side."),
    (Cause::Status, "status", "status-in-manifest-is-harmless",
     "The manifest has a status, which the server ignores, so the tool sends it again each time.",
     "Leave status out of the manifest."),
];

impl Cause {
    pub fn advice(self) -> Advice {
        match ADVICE.iter().find(|(cause, ..)| *cause == self) {
            Some(&(_, name, scenario, why, remedy)) => {
                Advice { name, why, remedy, scenario: Some(scenario).filter(|name| !name.is_empty()) }
            }
            None => Advice { name: "unexplained", why: "None of the known causes fits.", remedy: "", scenario: None },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Source;

    #[test]
    fn each_cause_points_to_a_scenario_that_exists() {
        let catalogue = crate::scenario::find(&[Source::catalogue()]).unwrap();
        for name in ADVICE.iter().filter_map(|(cause, ..)| cause.advice().scenario) {
            assert!(catalogue.iter().any(|scenario| scenario.name == name), "{name}");
        }
    }
}
