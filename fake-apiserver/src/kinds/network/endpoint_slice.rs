//! EndpointSlice.

use super::address;
use crate::kinds::fields::PROTOCOL;
use crate::kinds::pod::equivalent;
use crate::kinds::prelude::*;
use crate::kinds::print::{first_few, plain};

pub(in crate::kinds) const ENDPOINT_SLICE: Kind = Kind {
    strategy: Strategy {
        generation: Generation::Of(&["addressType", "endpoints", "ports", "metadata.labels"]),
        ..Strategy::USUAL
    },
    default: |slice, _| _ = slice.each("ports[]", |port| _ = port.fill("name", "").fill("protocol", "TCP")),
    convert,
    prepare,
    create: &[subdomain_metadata, contents],
    update: &[subdomain_metadata, contents, immutable_fields],
    columns: &[
        NAME,
        column("AddressType", Cell::Text("addressType")),
        column("Ports", Cell::From(ports)),
        column("Endpoints", Cell::From(addresses)),
        AGE,
    ],
    ..Kind::PLAIN
};

/// `v1beta1` keeps the zone in `topology`, which `v1` calls `deprecatedTopology`.
fn convert(slice: &mut Value, _: Api, to: Api) {
    const ZONE: &str = "topology.kubernetes.io/zone";
    const HOST: &str = "kubernetes.io/hostname";
    let (new, beta) = ("deprecatedTopology", "topology");
    let (source, target) = if to.resource.version == "v1" { (beta, new) } else { (new, beta) };
    for endpoint in slice.list_mut("endpoints") {
        let mut topology = endpoint.remove_at(source).and_then(|map| map.as_object().cloned()).unwrap_or_default();
        if target == "topology" {
            topology.extend(endpoint.remove_at("zone").map(|zone| (ZONE.to_owned(), zone)));
            endpoint.get("nodeName").map(|node| topology.get_or_insert_with(HOST, || node.clone()));
        } else {
            topology.remove(ZONE).map(|zone| endpoint.set("zone", zone));
            topology.retain(|key, value| key != HOST || *value != endpoint["nodeName"]);
        }
        if !topology.is_empty() {
            endpoint.set(target, topology);
        }
    }
}

/// `v1` cannot write `deprecatedTopology`, but it stays while the endpoints do.
fn prepare(slice: &mut Value, write: &Write) -> Result<(), Status> {
    if write.old.is_none_or(|old| !equivalent(&old["endpoints"], &slice["endpoints"])) {
        // The generation is counted first.
        old(write).int("metadata.generation").map(|count| slice.set("metadata.generation", count + 1));
        slice.each("endpoints[]", |endpoint| _ = endpoint.remove_at("deprecatedTopology"));
    }
    Ok(())
}

fn contents(slice: &Check, write: &Write) {
    let (kind, endpoints, ports) = (slice.at("addressType"), slice.at("endpoints"), slice.at("ports"));
    kind.obey(&[Required, OneOf(&["FQDN", "IPv4", "IPv6"])]);
    if kind.str() == "FQDN" && slice.release().has(Feature::FqdnEndpointWarning) {
        slice.warn_plainly("spec.addressType: FQDN endpoints are deprecated");
    }
    let check_endpoints = |now: bool| {
        if now && endpoints.passes(|| endpoints.obey(&[MaxItems(1000)])) {
            endpoints.items().for_each(|entry| endpoint(&entry, kind.str()));
        }
    };
    // Newer releases check them last, and only once they change.
    let is_newer = slice.release().has(Feature::FamilyInAddressErrors);
    check_endpoints(!is_newer);
    let mut seen = HashSet::new();
    for port in ports.items() {
        port.at("name").obey(&[IfGiven, Text(names::dns_label)]);
        port.at("name").distinct(&mut seen);
        port.follow(&[("protocol", &[PROTOCOL]), ("appProtocol", &[IfSet, Text(names::qualified_name)])]);
    }
    check_endpoints(is_newer && write.old.is_none_or(|old| old["endpoints"] != slice["endpoints"]));
}

fn endpoint(endpoint: &Check, kind: &str) {
    let addresses = endpoint.at("addresses");
    addresses.require_as("must contain at least 1 address");
    addresses.obey(&[MaxItems(100)]);
    for entry in addresses.items() {
        match names::parse_ip(entry.str()).map(address::family) {
            _ if kind == "FQDN" => {
                let name = entry.str().strip_suffix('.').unwrap_or(entry.str()).into();
                let name = entry.holding(&name);
                if name.passes(|| name.obey(&[Required, Text(names::dns_subdomain)])) {
                    name.invalid_if(
                        !name.str().contains('.'),
                        "should be a domain with at least two segments separated by dots",
                    );
                }
            }
            _ if !matches!(kind, "IPv4" | "IPv6") => {}
            family if family != Some(kind) && entry.release().lacks(Feature::FamilyInAddressErrors) => {
                entry.invalid_text(format!("must be a valid {kind} address"));
                address::routable(&entry);
            }
            Some(family) if family != kind => {
                addresses.invalid_as(entry.str(), format!("must be an {kind} address"));
                address::routable(&entry);
            }
            Some("IPv6") if entry.release().has(Feature::FamilyInAddressErrors) => {
                entry.obey(&[Text(address::canonical_ip), With(address::routable)]);
            }
            _ => address::valid_and_routable(&entry),
        }
        address::warn_of_ip(&entry);
    }
    endpoint.at("nodeName").obey(&[IfSet, Text(names::dns_subdomain)]);
    endpoint.at("hostname").obey(&[IfSet, Text(names::dns_label)]);
    let hints: [(_, names::Format); 2] =
        [("hints.forZones", names::label_value), ("hints.forNodes", names::dns_subdomain)];
    for (path, format) in hints {
        let (hints, mut seen) = (endpoint.at(path), HashSet::new());
        if hints.passes(|| hints.obey(&[MaxItems(8)])) {
            for hint in hints.items() {
                hint.at("name").distinct(&mut seen);
                hint.at("name").conforms(format);
            }
        }
    }
}

fn ports(slice: &Value) -> String {
    let ports = slice.list("ports").iter().map(|port| plain(port.get("port").unwrap_or(&port["name"])));
    or(first_few(&ports.collect::<Vec<_>>()), "<unset>")
}

fn addresses(slice: &Value) -> String {
    let all = slice.list("endpoints").iter().flat_map(|endpoint| endpoint.list("addresses")).map(plain);
    or(first_few(&all.collect::<Vec<_>>()), "<unset>")
}
