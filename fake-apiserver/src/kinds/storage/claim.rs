//! PersistentVolumeClaim.

use super::{CLASS_ANNOTATION, VOLUME_MODES, class_of, short_access_modes};
use crate::kinds::pod::warnings;
use crate::kinds::prelude::*;

const SIZE: &str = "resources.requests.storage";
const ATTRIBUTES: &str = "volumeAttributesClassName";
const RESIZE_STATES: &[&str] = &[
    "ControllerResizeInProgress",
    "ControllerResizeInfeasible",
    "NodeResizeInProgress",
    "NodeResizeInfeasible",
    "NodeResizePending",
];

pub(in crate::kinds) const CLAIM: Kind = Kind {
    strategy: RETURNED_BY_DELETE,
    default,
    prepare,
    create: &[whole, warnings],
    update: &[whole, metadata_update, whole, change, warnings],
    subresource: &[metadata_update, status],
    columns: &[
        NAME,
        column("Status", Cell::From(super::phase)),
        column("Volume", Cell::Text("spec.volumeName")),
        column("Capacity", Cell::From(|it| if_bound(it, it.at("status.capacity.storage").as_str().unwrap_or("0")))),
        column("Access Modes", Cell::From(|it| if_bound(it, &short_access_modes(it.list("status.accessModes"))))),
        column("StorageClass", Cell::From(class_of)),
        column("VolumeAttributesClass", Cell::Or("spec.volumeAttributesClassName", "<unset>"))
            .since(Feature::VolumeAttributesClassField),
        AGE,
        column("VolumeMode", Cell::Text("spec.volumeMode")).wide(),
    ],
    ..Kind::PLAIN
};

fn if_bound(claim: &Value, text: &str) -> String {
    if claim.has("spec.volumeName") { text } else { "" }.to_owned()
}

/// The defaults of a claim's spec, wherever it stands.
pub(crate) fn default_spec(spec: &mut Value) {
    quantities::round(spec.fill("volumeMode", "Filesystem"), &["resources.limits", "resources.requests"]);
}

fn default(claim: &mut Value, _: Api) {
    default_spec(claim.place("spec"));
    quantities::round(claim.fill_zero("status.phase", "Pending"), &["status.capacity", "status.allocatedResources"]);
}

fn prepare(claim: &mut Value, write: &Write) -> Result<(), Status> {
    let release = write.api.release;
    let (spec, old) = (claim.place("spec"), &old(write)["spec"]);
    if !spec.text("dataSourceRef.namespace").is_empty() && !old.has("dataSourceRef") {
        spec.remove_at("dataSourceRef");
    }
    // `dataSource` on its own has always ignored kinds other than these two.
    let source = (spec.text("dataSource.apiGroup"), spec.text("dataSource.kind"));
    let known = matches!(source, ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot"));
    if !known && !spec.has("dataSourceRef") && !old.has("dataSource") {
        spec.remove_at("dataSource");
    }
    if let Some(mut source) = spec.get("dataSource").or(spec.get("dataSourceRef")).cloned()
        && release.has(Feature::AnyVolumeDataSource)
        && spec.text("dataSourceRef.namespace").is_empty()
    {
        source.remove_at("namespace");
        spec.fill("dataSource", source.clone()).fill("dataSourceRef", source);
    }
    Ok(())
}

fn whole(claim: &Check, write: &Write) {
    subdomain_metadata(claim, write);
    let had_group = |source| write.old.is_some_and(|old| old["spec"][source].has("apiGroup"));
    spec_rules(&claim.at("spec"), had_group("dataSource") || had_group("dataSourceRef"));
}

/// A claim's spec, wherever it stands.
pub(crate) fn validate_spec(spec: &Check) {
    spec_rules(spec, false);
}

fn spec_rules(spec: &Check, takes_any_group: bool) {
    spec.follow(&[
        ("accessModes", &[RequiredAs("at least 1 access mode is required")]),
        ("selector", &[With(selector::validate)]),
        ("accessModes", &[With(super::validate_access_modes)]),
    ]);
    let size = spec.at_as(SIZE, "resources[storage]");
    if size.require() {
        size.invalid_if(!quantities::is_positive(&size), "must be greater than zero");
    }
    spec.at("storageClassName").obey(&[IfGiven, Text(names::dns_subdomain)]);
    spec.at("volumeMode").obey(&[IfSet, OneOf(VOLUME_MODES)]);
    let sources = ["dataSource", "dataSourceRef"].map(|field| spec.at(field));
    for source in sources.iter().filter(|source| source.is_set()) {
        source.follow(&[("name", &[Required]), ("kind", &[Required])]);
        if !takes_any_group {
            source.at("apiGroup").obey(&[IfGiven, Text(names::dns_subdomain)]);
        }
        if source.text("apiGroup").is_empty() && source["kind"] != "PersistentVolumeClaim" {
            let detail = "must be 'PersistentVolumeClaim' when referencing the default apiGroup";
            source.invalid_as(source.text("kind"), detail);
        }
        source.at("namespace").obey(&[IfGiven, Text(names::dns_label)]);
    }
    let [source, reference] = &sources;
    // The real server shows the path where the value should be. Its address is new each time, so a repeat is listed.
    let shown = || match spec.release().has(Feature::JsonInErrors) {
        true => Shown::Verbatim("{}".to_owned()),
        false => {
            let address = 0xc0_0000_0000 + 48 * spec.error_count() as u64;
            Shown::Verbatim(format!(r#"field.Path{{name:"dataSource", index:"", parent:(*field.Path)({address:#x})}}"#))
        }
    };
    if source.is_set() && !reference.text("namespace").is_empty() {
        spec.invalid_as(shown(), "may not be specified when dataSourceRef.namespace is specified");
    } else if source.is_set()
        && reference.is_set()
        && ["apiGroup", "kind", "name"].iter().any(|it| source[it] != reference[it])
    {
        spec.invalid_as(shown(), "must match dataSourceRef");
    }
    if spec.release().has(Feature::VolumeAttributesClass) {
        spec.at(ATTRIBUTES).obey(&[IfGiven, Text(names::dns_subdomain)]);
    }
}

fn change(claim: &Check, write: &Write) {
    let (spec, old, release) = (claim.at("spec"), old(write), claim.release());
    let (class, old_class) = (spec.at("storageClassName"), &old["spec"]["storageClassName"]);
    let (annotated, was_annotated) = (claim.annotation(CLASS_ANNOTATION), old.annotation(CLASS_ANNOTATION));
    let takes_class = old_class.is_null() && class.is_set() && was_annotated.is_none_or(|before| before == class.str());
    let moved_to_field = takes_class && was_annotated.is_some() && (annotated.is_none() || annotated == was_annotated);
    if !moved_to_field && annotated.unwrap_or_default() != was_annotated.unwrap_or_default() {
        let field = claim.at("metadata.annotations.volume.beta.kubernetes.io/storage-class");
        field.invalid_as(annotated.unwrap_or_default(), "field is immutable");
    }

    let bound = claim.text("status.phase") == "Bound";
    let free = [
        ("volumeName", !old.has("spec.volumeName")),
        ("storageClassName", moved_to_field || takes_class && release.has(Feature::RetroactiveDefaultStorageClass)),
        (SIZE, bound && spec.has("resources.requests")),
        (ATTRIBUTES, bound),
    ];
    let mut rest = spec.value.clone();
    free.iter().filter(|(_, is_free)| *is_free).for_each(|(path, _)| _ = rest.copy_from(&old["spec"], path));
    let (size, old_size) = (Quantity::of(&spec.at(SIZE)), Quantity::of(old["spec"].at(SIZE)));
    if size == old_size {
        rest.copy_from(&old["spec"], SIZE);
    }
    if rest != old["spec"] {
        refuse_change(&spec, rest, &old["spec"]);
    }

    if size < old_size && release.lacks(Feature::RecoverVolumeExpansionFailure) {
        spec.at(SIZE).forbidden("field can not be less than previous value");
    } else if size < old_size && size <= Quantity::of(old.at("status.capacity.storage")) {
        spec.at(SIZE).forbidden("field can not be less than status.capacity");
    }
    claim.at_as("spec.volumeMode", "volumeMode").immutable(&old["spec"]["volumeMode"]);
    let attributes = spec.at(ATTRIBUTES);
    if *attributes != old["spec"][ATTRIBUTES]
        && attributes.is_zero()
        && old.has("status.currentVolumeAttributesClassName")
    {
        let value = if attributes.is_set() { "empty string" } else { "nil" };
        attributes.forbidden(format!(
            "update to {value} is forbidden when status.currentVolumeAttributesClassName is not nil"
        ));
    }
}

/// `changed` is the new spec with what may change undone.
fn refuse_change(spec: &Check, mut changed: Value, old: &Value) {
    let release = spec.release();
    let but = if release.has(Feature::VolumeAttributesClassField) {
        "resources.requests and volumeAttributesClassName"
    } else {
        "resources.requests"
    };
    let why = format!("is immutable after creation except {but} for bound claims");
    if release.lacks(Feature::DiffInVolumeErrors) {
        return spec.forbidden(why);
    }
    // A first volume shows on both sides.
    let mut old = old.clone();
    if !old.has("volumeName") {
        old.copy_from(spec, "volumeName");
        changed.copy_from(spec, "volumeName");
    }
    let difference = go::difference(release, "core.v1.PersistentVolumeClaimSpec", &old, &spec.restored(changed));
    spec.forbidden(format!("spec {why}\n{difference}"));
}

pub(super) fn non_negative(amount: &Check) {
    if Quantity::of(amount).is_negative() {
        amount.invalid_as(Quantity::of(amount).value(), "must be a valid resource quantity");
    }
}

fn status(claim: &Check, _: &Write) {
    let resource = |name: &str, at: &Check| {
        let is_qualified = at.passes(|| at.holding(&name.into()).conforms(names::qualified_name));
        let is_foreign = quantities::is_native(name) && name != "storage";
        if is_qualified && is_foreign {
            at.unsupported(name, &["storage"]);
        }
        is_qualified && !is_foreign
    };
    claim.at("status.capacity").entries().for_each(|(_, capacity)| non_negative(&capacity));
    let states = claim.at("status.allocatedResourceStatuses");
    for (name, state) in states.entries() {
        resource(name, &states);
        if !RESIZE_STATES.contains(&state.str()) {
            states.unsupported(name, RESIZE_STATES);
        }
    }
    let allocated = claim.at("status.allocatedResources");
    allocated.entries().filter(|(name, _)| resource(name, &allocated)).for_each(|(_, size)| non_negative(&size));
}

fn warnings(claim: &Check, _: &Write) {
    super::warn_of_class_annotation(claim);
    warnings::claim_sizes(&claim.at("spec"));
}
