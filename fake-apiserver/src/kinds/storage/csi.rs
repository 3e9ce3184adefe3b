//! What storage drivers register and report: CSIDriver, CSINode, CSIStorageCapacity and VolumeAttachment.

use crate::kinds::fields::immutable_struct;
use crate::kinds::kind::SPEC_AND_METADATA;
use crate::kinds::pod::disks;
use crate::kinds::prelude::*;

const STRATEGY: Strategy = Strategy { returns_deleted: true, ..CONDITIONAL };

pub(in crate::kinds) const DRIVER: Kind = Kind {
    strategy: STRATEGY,
    default: default_driver,
    prepare: count_changes,
    create: &[subdomain_metadata, driver],
    update: &[metadata_update, driver, fixed_driver],
    columns: &[
        NAME,
        column("AttachRequired", Cell::Flag("spec.attachRequired")).of("boolean"),
        column("PodInfoOnMount", Cell::Flag("spec.podInfoOnMount")).of("boolean"),
        column("StorageCapacity", Cell::Flag("spec.storageCapacity")).of("boolean"),
        column(
            "TokenRequests",
            Cell::From(|it| match it.list("spec.tokenRequests") {
                [] => "<unset>".to_owned(),
                all => commas(all.iter().map(|it| it.text("audience"))),
            }),
        ),
        column("RequiresRepublish", Cell::Flag("spec.requiresRepublish")).of("boolean"),
        column("Modes", Cell::From(|it| commas(it.list("spec.volumeLifecycleModes").iter().map(|it| it.text(""))))),
        AGE,
    ],
    ..Kind::PLAIN
};

pub(in crate::kinds) const NODE: Kind = Kind {
    strategy: STRATEGY,
    create: &[subdomain_metadata, node],
    update: &[subdomain_metadata, node, subdomain_metadata, node, fixed_drivers],
    columns: &[NAME, column("Drivers", Cell::Count("spec.drivers")).of("integer"), AGE],
    ..Kind::PLAIN
};

pub(in crate::kinds) const CAPACITY: Kind = Kind {
    strategy: CONDITIONAL,
    create: &[subdomain_metadata, capacity],
    update: &[subdomain_metadata, capacity, metadata_update, fixed_capacity],
    ..Kind::PLAIN
};

pub(in crate::kinds) const ATTACHMENT: Kind = Kind {
    strategy: Strategy { status_keeps: SPEC_AND_METADATA, ..STRATEGY },
    create: &[subdomain_metadata, attachment, attached_names],
    subresource: &[subdomain_metadata, attachment, subdomain_metadata, attachment],
    update: &[subdomain_metadata, attachment, subdomain_metadata, attachment, |it, write| {
        immutable_struct(&it.at("spec"), &old(write)["spec"], "storage.v1.VolumeAttachmentSpec")
    }],
    columns: &[
        NAME,
        column("Attacher", Cell::Text("spec.attacher")).named(),
        column("PV", Cell::Text("spec.source.persistentVolumeName")),
        column("Node", Cell::Text("spec.nodeName")),
        column("Attached", Cell::Flag("status.attached")).of("boolean"),
        AGE,
    ],
    ..Kind::PLAIN
};

fn default_driver(driver: &mut Value, api: Api) {
    let spec = driver.place("spec").fill("attachRequired", true).fill("podInfoOnMount", false);
    if api.release.has(Feature::CsiDriverDefaults) {
        spec.fill("storageCapacity", false).fill("requiresRepublish", false);
        spec.fill("fsGroupPolicy", "ReadWriteOnceWithFSType").fill_zero("volumeLifecycleModes", ["Persistent"]);
    }
    if api.release.has(Feature::SELinuxMountReadWriteOncePod) {
        spec.fill("seLinuxMount", false);
    }
}

/// A new driver has no generation, and gains one with its first change.
fn count_changes(driver: &mut Value, write: &Write) -> Result<(), Status> {
    if write.old.is_some_and(|old| old["spec"] != driver["spec"]) {
        driver.set("metadata.generation", old(write).int("metadata.generation").unwrap_or_default() + 1);
    }
    Ok(())
}

fn driver(driver: &Check, _: &Write) {
    let spec = driver.at("spec");
    spec.at("fsGroupPolicy").obey(&[IfSet, OneOf(&["File", "None", "ReadWriteOnceWithFSType"])]);
    let mut audiences = HashSet::new();
    for request in spec.at("tokenRequests").items() {
        let is_first = request.passes(|| request.at("audience").distinct(&mut audiences));
        if let Some(seconds) = request.present("expirationSeconds").filter(|_| is_first) {
            seconds.invalid_if(seconds.number() < 600, "may not specify a duration less than 10 minutes");
            seconds.invalid_if(seconds.number() > 1 << 32, "may not specify a duration larger than 2^32 seconds");
        }
    }
    let modes = spec.at("volumeLifecycleModes");
    modes.list("").iter().for_each(|mode| modes.holding(mode).one_of(&["Persistent", "Ephemeral"]));
}

fn fixed_driver(driver: &Check, write: &Write) {
    driver.at_as("spec.attachRequired", "spec.attachedRequired").immutable(old(write).at("spec.attachRequired"));
    let modes = driver.at("spec.volumeLifecycleModes");
    if modes.value != old(write).at("spec.volumeLifecycleModes") {
        modes.invalid_as(go::named_list("storage.VolumeLifecycleMode", &modes), "field is immutable");
    }
}

fn node(node: &Check, _: &Write) {
    let mut seen = HashSet::new();
    for driver in node.at("spec.drivers").items() {
        driver.follow(&[
            ("name", &[With(disks::csi_driver)]),
            ("nodeID", &[Required, With(|id| id.invalid_if(id.str().len() > 256, "must be 256 characters or less"))]),
            ("allocatable.count", &[NonNegative]),
        ]);
        driver.at("name").distinct(&mut seen);
        let mut keys = HashSet::new();
        for key in driver.list("topologyKeys").iter().map(|key| driver.holding(key)) {
            key.require();
            key.distinct(&mut keys);
            key.conforms(names::qualified_name);
        }
    }
}

fn fixed_drivers(node: &Check, write: &Write) {
    let name = node.release().pick(Feature::DriversInCsiNodeErrors, "spec.drivers", "CSINodeDriver");
    let drivers = node.at_as("spec.drivers", name);
    for before in old(write).list("spec.drivers") {
        for driver in drivers.list("").iter().filter(|driver| driver["name"] == before["name"]) {
            immutable_struct(&drivers.holding(driver), before, "storage.v1.CSINodeDriver");
        }
    }
}

fn capacity(capacity: &Check, _: &Write) {
    selector::validate(&capacity.at("nodeTopology"));
    capacity.at("storageClassName").conforms(names::dns_subdomain);
    let amount = capacity.at("capacity");
    amount.invalid_if(Quantity::of(&amount).is_negative(), "must be greater than or equal to 0");
}

fn fixed_capacity(capacity: &Check, write: &Write) {
    let topology = capacity.at("nodeTopology");
    if *topology != old(write)["nodeTopology"] {
        topology.invalid_as(go::selector(&topology), "field is immutable");
    }
    immutable_fields(capacity, write);
}

fn attached_names(attachment: &Check, _: &Write) {
    attachment.follow(&[
        ("spec.attacher", &[With(disks::csi_driver)]),
        ("spec.source.persistentVolumeName", &[IfSet, Text(names::dns_subdomain)]),
    ]);
}

fn attachment(attachment: &Check, _: &Write) {
    let (spec, source) = (attachment.at("spec"), attachment.at("spec.source"));
    spec.at("attacher").require();
    const ONE: &str = "must specify exactly one of inlineVolumeSpec and persistentVolumeName";
    match (source.has("inlineVolumeSpec"), source.present("persistentVolumeName")) {
        (false, None) => source.required(ONE),
        (true, Some(_)) => source.forbidden(ONE),
        (false, Some(name)) => _ = name.require_as("must specify non empty persistentVolumeName"),
        (true, None) => inline_volume(&source.at("inlineVolumeSpec")),
    }
    spec.at("nodeName").conforms(names::dns_subdomain);
    for message in ["status.attachError.message", "status.detachError.message"].map(|path| attachment.at(path)) {
        // The limit that it names is not the one that it holds to.
        if message.str().len() > 1024 {
            message.too_long(256 * 1024);
        }
    }
}

fn inline_volume(spec: &Check) {
    const INLINE: &str = "in the context of inline volumes";
    let forbid = |field| spec.forbid(field, &format!("may not be specified {INLINE}"));
    ["claimRef", "capacity"].into_iter().for_each(forbid);
    spec.at("csi").obey(&[Present(&format!("has to be specified {INLINE}"))]);
    spec.follow(&[("accessModes", &[Required, With(super::validate_access_modes)])]);
    let (reclaim, mode) = (spec.at("persistentVolumeReclaimPolicy"), spec.at("volumeMode"));
    reclaim.forbid_if(!matches!(reclaim.str(), "" | "Retain"), &format!("may only be Retain {INLINE}"));
    forbid("nodeAffinity");
    super::source::validate(spec, "");
    forbid("storageClassName");
    let is_other = mode.is_set() && *mode != "Filesystem";
    mode.forbid_if(is_other, &format!("may not specify volumeMode other than Filesystem {INLINE}"));
}
