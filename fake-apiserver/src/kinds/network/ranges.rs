//! ServiceCIDR and IPAddress. They are stored, and allocation neither reads nor writes them.

use super::address;
use crate::kinds::fields::{conditions, reference_parts};
use crate::kinds::prelude::*;

pub(in crate::kinds) const SERVICE_CIDR: Kind = Kind {
    strategy: Strategy { resets_status: false, owns_status: true, ..Strategy::USUAL },
    create: &[subdomain_metadata, ranges],
    update: &[subdomain_metadata, ranges, metadata_update, immutable_fields],
    subresource: &[metadata_update, |cidr, _| conditions(&cidr.at("status.conditions"))],
    columns: &[NAME, column("CIDRs", Cell::From(|it| commas(it.list("spec.cidrs").iter().map(|it| it.text(""))))), AGE],
    ..Kind::PLAIN
};

pub(in crate::kinds) const IP_ADDRESS: Kind = Kind {
    create: &[held_address],
    update: &[held_address, metadata_update, immutable_fields],
    columns: &[NAME, column("ParentRef", Cell::From(parent))],
    ..Kind::PLAIN
};

fn ranges(cidr: &Check, _: &Write) {
    let ranges = cidr.at("spec.cidrs");
    ranges.require_as("at least one CIDR required");
    match ranges.list("").len() {
        3.. => ranges
            .invalid_as(go::shown(&cidr.at("spec"), "networking.v1.ServiceCIDRSpec"), "may only hold up to 2 values"),
        _ if !ranges.passes(|| ranges.obey(&[Each(&[Text(address::canonical_cidr)])])) => {}
        _ => ranges.invalid_if(
            address::repeats_family(&ranges),
            "may specify no more than one IP for each IP family, i.e 192.168.0.0/24 and 2001:db8::/64",
        ),
    }
}

fn held_address(held: &Check, _: &Write) {
    metadata::validate(&held.at("metadata"), false, |name, _, release| address::canonical_ip(name, release));
    let parent = held.at("spec.parentRef");
    if parent.passes(|| parent.obey(&[Present("")])) {
        parent.at("group").obey(&[IfGiven, Text(names::dns_subdomain)]);
        reference_parts(&parent, &["resource", "name"], false);
        parent.at("namespace").conforms(names::path_segment);
    }
}

fn parent(address: &Value) -> String {
    let parent = address.at("spec.parentRef");
    let part = |sign, field| parent[field].as_str().map(|text| format!("{sign}{text}")).unwrap_or_default();
    (parent.text("resource").to_owned() + &part('.', "group")).to_lowercase()
        + &part('/', "namespace")
        + &part('/', "name")
}
