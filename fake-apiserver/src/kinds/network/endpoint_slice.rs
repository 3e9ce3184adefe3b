//! EndpointSlice.

use std::collections::HashSet;

use serde_json::Value;

use super::address;
use crate::kinds::fields::{Field, protocols};
use crate::kinds::kind::{Kind, immutable, subdomain_metadata};
use crate::kinds::print::{AGE, Cell, NAME, column, first_few, or, plain};
use crate::rules::{Api, Check, Edit, Facts, Status, Write, names};

pub(in crate::kinds) const ENDPOINT_SLICE: Kind = Kind {
    facts: Facts { generation: &["addressType", "endpoints", "ports", "metadata.labels"], ..Facts::USUAL },
    default: |slice, _| _ = slice.each("ports[]", |port| _ = port.fill("name", "").fill("protocol", "TCP")),
    convert,
    gated: &[("endpoints[].hints.forNodes", 34), ("endpoints[].hints", 23)],
    prepare,
    create: &[subdomain_metadata, contents],
    update: &[subdomain_metadata, contents, |slice, write| immutable(slice, write, &["addressType"])],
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
fn convert(slice: &mut Value, _: Api, to: Api) -> Result<(), Status> {
    const ZONE: &str = "topology.kubernetes.io/zone";
    const HOST: &str = "kubernetes.io/hostname";
    let (source, target) = if to.resource.version == "v1" {
        ("topology", "deprecatedTopology")
    } else {
        ("deprecatedTopology", "topology")
    };
    for endpoint in slice.list_mut("endpoints") {
        let mut topology = endpoint.remove_at(source).and_then(|map| map.as_object().cloned()).unwrap_or_default();
        if target == "topology" {
            topology.extend(endpoint.remove_at("zone").map(|zone| (ZONE.to_owned(), zone)));
            endpoint.get("nodeName").map(|node| topology.entry(HOST).or_insert(node.clone()));
        } else {
            topology.remove(ZONE).map(|zone| endpoint.set("zone", zone));
            topology.retain(|key, value| key != HOST || *value != endpoint["nodeName"]);
        }
        if !topology.is_empty() {
            endpoint.set(target, topology);
        }
    }
    Ok(())
}

/// `v1` cannot write `deprecatedTopology`, but it stays while the endpoints do.
fn prepare(slice: &mut Value, write: &Write) -> Result<(), Status> {
    if write.old.is_none_or(|old| old["endpoints"] != slice["endpoints"]) {
        slice.each("endpoints[]", |endpoint| _ = endpoint.remove_at("deprecatedTopology"));
    }
    Ok(())
}

fn contents(slice: &Check, _: &Write) {
    let (kind, endpoints, ports) = (slice.at("addressType"), slice.at("endpoints"), slice.at("ports"));
    kind.required_of(&["FQDN", "IPv4", "IPv6"]);
    if kind.str() == "FQDN" && slice.release().since(27) {
        slice.warn_plainly("spec.addressType: FQDN endpoints are deprecated");
    }
    if endpoints.at_most_items(1000) {
        endpoints.items().for_each(|entry| endpoint(&entry, kind.str()));
    }
    let mut seen = HashSet::new();
    for port in ports.items() {
        port.at("name").optional_as(names::dns_label);
        port.at("name").distinct(&mut seen);
        port.at("protocol").one_of(protocols(port.release()));
        port.present("appProtocol").inspect(|protocol| protocol.conforms(names::qualified_name));
    }
}

fn endpoint(endpoint: &Check, kind: &str) {
    let addresses = endpoint.at("addresses");
    addresses.demand("must contain at least 1 address");
    addresses.at_most_items(100);
    for entry in addresses.items() {
        match names::parse_ip(entry.str()).map(address::family) {
            _ if kind == "FQDN" => entry.required_as(names::dns_subdomain),
            _ if !matches!(kind, "IPv4" | "IPv6") => {}
            Some(family) if family != kind => {
                addresses.invalid_as(entry.str(), format!("must be an {kind} address"));
                address::routable(&entry);
            }
            _ => address::valid_and_routable(&entry),
        }
        address::warn_of_ip(&entry);
    }
    endpoint.present("nodeName").inspect(|node| node.conforms(names::dns_subdomain));
    endpoint.present("hostname").inspect(|host| host.conforms(names::dns_label));
    let hints: [(_, names::Format); 2] =
        [("hints.forZones", names::label_value), ("hints.forNodes", names::dns_subdomain)];
    for (path, format) in hints {
        let (hints, mut seen) = (endpoint.at(path), HashSet::new());
        if hints.at_most_items(8) {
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
