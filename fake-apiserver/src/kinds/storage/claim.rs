//! PersistentVolumeClaim.

use serde_json::Value;

use super::{CLASS_ANNOTATION, VOLUME_MODES, class_of, short_access_modes};
use crate::codec::Quantity;
use crate::kinds::fields::{Field, annotation, default_class, include};
use crate::kinds::kind::{Kind, RETURNED_BY_DELETE, metadata_update, old, subdomain_metadata};
use crate::kinds::pod::go_value;
use crate::kinds::print::{AGE, Cell, NAME, column};
use crate::kinds::quantities;
use crate::rules::{Api, Check, Edit, Shown, Status, Write, aggregate, names, selector};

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
    facts: RETURNED_BY_DELETE,
    default,
    admit,
    gated: &[
        ("spec.volumeAttributesClassName", 34),
        ("status.currentVolumeAttributesClassName", 34),
        ("status.modifyVolumeStatus", 34),
        ("status.allocatedResources", 32),
        ("status.allocatedResourceStatuses", 32),
        ("spec.dataSource", 17),
    ],
    prepare,
    create: &[whole, warnings],
    update: &[whole, metadata_update, whole, change, warnings],
    status: &[metadata_update, status],
    review,
    columns: &[
        NAME,
        column("Status", Cell::From(super::phase)),
        column("Volume", Cell::Text("spec.volumeName")),
        column("Capacity", Cell::From(|it| if_bound(it, it.at("status.capacity.storage").as_str().unwrap_or("0")))),
        column("Access Modes", Cell::From(|it| if_bound(it, &short_access_modes(it.list("status.accessModes"))))),
        column("StorageClass", Cell::From(class_of)),
        column("VolumeAttributesClass", Cell::Or("spec.volumeAttributesClassName", "<unset>")).since(29),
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

fn admit(claim: &mut Value, write: &Write) {
    if let Some(class) =
        default_class(&write.cluster.list("storage.k8s.io", "storageclasses", ""), &super::class::DEFAULT_MARKS)
        && annotation(claim, CLASS_ANNOTATION).is_none()
    {
        claim.fill("spec.storageClassName", class);
    }
    include(claim, "metadata.finalizers", "kubernetes.io/pvc-protection");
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
        && release.since(24)
        && spec.text("dataSourceRef.namespace").is_empty()
    {
        source.remove_at("namespace");
        spec.fill("dataSource", source.clone()).fill("dataSourceRef", source);
    }
    Ok(())
}

fn whole(claim: &Check, write: &Write) {
    subdomain_metadata(claim, write);
    validate_spec(&claim.at("spec"));
}

/// A claim's spec, wherever it stands.
pub(crate) fn validate_spec(spec: &Check) {
    spec.at("accessModes").demand("at least 1 access mode is required");
    selector::validate(&spec.at("selector"));
    super::validate_access_modes(&spec.at("accessModes"));
    let size = spec.at_as(SIZE, "resources[storage]");
    if size.require() {
        size.invalid_if(!quantities::is_positive(&size), "must be greater than zero");
    }
    spec.at("storageClassName").optional_as(names::dns_subdomain);
    spec.at("volumeMode").unset_or(VOLUME_MODES);
    let sources = ["dataSource", "dataSourceRef"].map(|field| spec.at(field));
    for source in sources.iter().filter(|source| source.is_set()) {
        source.at("name").require();
        source.at("kind").require();
        source.at("apiGroup").optional_as(names::dns_subdomain);
        if source.text("apiGroup").is_empty() && source["kind"] != "PersistentVolumeClaim" {
            let detail = "must be 'PersistentVolumeClaim' when referencing the default apiGroup";
            source.invalid_as(source.text("kind"), detail);
        }
        source.at("namespace").optional_as(names::dns_label);
    }
    let [source, reference] = &sources;
    // The real server shows the path where the value should be.
    let shown = || Shown::Verbatim(if spec.release().since(34) { "{}".to_owned() } else { source.path() });
    if source.is_set() && !reference.text("namespace").is_empty() {
        spec.invalid_as(shown(), "may not be specified when dataSourceRef.namespace is specified");
    } else if source.is_set()
        && reference.is_set()
        && ["apiGroup", "kind", "name"].iter().any(|it| source[it] != reference[it])
    {
        spec.invalid_as(shown(), "must match dataSourceRef");
    }
    if spec.release().since(34) {
        spec.at(ATTRIBUTES).optional_as(names::dns_subdomain);
    }
}

fn change(claim: &Check, write: &Write) {
    let (spec, old, release) = (claim.at("spec"), old(write), claim.release());
    let (class, old_class) = (spec.at("storageClassName"), &old["spec"]["storageClassName"]);
    let (annotated, was_annotated) = (annotation(claim, CLASS_ANNOTATION), annotation(old, CLASS_ANNOTATION));
    let takes_class = old_class.is_null() && class.is_set() && was_annotated.is_none_or(|before| before == class.str());
    let moved_to_field = takes_class && was_annotated.is_some() && (annotated.is_none() || annotated == was_annotated);
    if !moved_to_field && annotated.unwrap_or_default() != was_annotated.unwrap_or_default() {
        let field = claim.at("metadata.annotations.volume.beta.kubernetes.io/storage-class");
        field.invalid_as(annotated.unwrap_or_default(), "field is immutable");
    }

    let bound = claim.text("status.phase") == "Bound";
    let free = [
        ("volumeName", !old.has("spec.volumeName")),
        ("storageClassName", moved_to_field || takes_class && release.since(26)),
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

    if size < old_size && release.before(32) {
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
    let but = if release.since(29) { "resources.requests and volumeAttributesClassName" } else { "resources.requests" };
    let why = format!("is immutable after creation except {but} for bound claims");
    if release.before(18) {
        return spec.forbidden(why);
    }
    // A first volume shows on both sides.
    let mut old = old.clone();
    if !old.has("volumeName") {
        old.copy_from(spec, "volumeName");
        changed.copy_from(spec, "volumeName");
    }
    let difference = go_value::difference(release, "core.v1.PersistentVolumeClaimSpec", &old, &changed);
    spec.forbidden(format!("spec {why}\n{difference}"));
}

fn status(claim: &Check, _: &Write) {
    let amount = |amount: &Check| {
        if Quantity::of(amount).is_negative() {
            amount.invalid_as(Quantity::of(amount).value(), "must be a valid resource quantity");
        }
    };
    let resource = |name: &str, at: &Check| {
        let before = at.error_count();
        at.holding(&name.into()).conforms(names::qualified_name);
        if at.error_count() == before && quantities::is_native(name) && name != "storage" {
            at.unsupported(name, &["storage"]);
        }
        at.error_count() == before
    };
    claim.at("status.capacity").entries().for_each(|(_, capacity)| amount(&capacity));
    let states = claim.at("status.allocatedResourceStatuses");
    for (name, state) in states.entries() {
        resource(name, &states);
        if !RESIZE_STATES.contains(&state.str()) {
            states.unsupported(name, RESIZE_STATES);
        }
    }
    let allocated = claim.at("status.allocatedResources");
    allocated.entries().filter(|(name, _)| resource(name, &allocated)).for_each(|(_, size)| amount(&size));
}

fn warnings(claim: &Check, _: &Write) {
    super::warn_of_class_annotation(claim);
    for list in ["spec.resources.requests", "spec.resources.limits"] {
        quantities::warn_of_fractional_bytes(&claim.at(list).key("storage"));
    }
}

/// A claim keeps within its namespace's limit ranges, and grows only if it is bound and its class allows it.
fn review(claim: &Value, write: &Write) -> Result<(), Status> {
    if !write.subresource.is_empty() {
        return Ok(());
    }
    let refuse = |why: &str| Err(write.subject(claim).forbidden(why));
    for range in write.cluster.list("", "limitranges", claim.text("metadata.namespace")) {
        let faults = out_of_range(claim.at("spec.resources.requests"), range);
        if !faults.is_empty() && !old(write).has("metadata.deletionTimestamp") {
            return refuse(&aggregate(faults));
        }
    }
    let size = |claim: &Value| Quantity::of(claim["spec"].at(SIZE));
    let Some(old) = write.old.filter(|old| size(claim) > size(old)) else { return Ok(()) };
    let class = write.cluster.get("storage.k8s.io", "storageclasses", "", &class_of(old));
    if old.text("status.phase") != "Bound" {
        refuse("Only bound persistent volume claims can be expanded")
    } else if class_of(claim) != class_of(old) || !class.is_some_and(|class| class.flag("allowVolumeExpansion")) {
        refuse(
            "only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must support resize",
        )
    } else {
        Ok(())
    }
}

fn out_of_range(requests: &Value, range: &Value) -> Vec<String> {
    let mut faults = Vec::new();
    for limit in range.list("spec.limits").iter().filter(|limit| limit["type"] == "PersistentVolumeClaim") {
        for (list, word, beyond) in
            [("min", "minimum", std::cmp::Ordering::Less), ("max", "maximum", std::cmp::Ordering::Greater)]
        {
            for (name, bound) in limit[list].as_object().into_iter().flatten() {
                let rule = format!("{word} {name} usage per PersistentVolumeClaim is {}", bound.text(""));
                match requests.get(name) {
                    None => faults.push(format!("{rule}.  No request is specified")),
                    Some(request) if Quantity::of(request).cmp(&Quantity::of(bound)) == beyond => {
                        faults.push(format!("{rule}, but request is {}", request.text("")));
                    }
                    Some(_) => {}
                }
            }
        }
    }
    faults
}
