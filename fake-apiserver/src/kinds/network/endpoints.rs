//! Endpoints.

use super::address;
use crate::kinds::fields::PROTOCOL;
use crate::kinds::prelude::*;
use crate::kinds::print::first_few;

pub(in crate::kinds) const ENDPOINTS: Kind = Kind {
    strategy: CREATED_BY_PUT,
    default: |endpoints, _| _ = endpoints.each("subsets[].ports[]", |port| _ = port.fill_zero("protocol", "TCP")),
    create: &[subdomain_metadata, subsets],
    update: &[metadata_update, subdomain_metadata, subsets],
    columns: &[NAME, column("Endpoints", Cell::From(listed)), AGE],
    ..Kind::PLAIN
};

fn subsets(endpoints: &Check, _: &Write) {
    for subset in endpoints.at("subsets").items() {
        if !subset.has("addresses") && !subset.has("notReadyAddresses") {
            subset.required("must specify `addresses` or `notReadyAddresses`");
        }
        for list in ["addresses", "notReadyAddresses"] {
            for entry in subset.at(list).items() {
                entry.follow(&[
                    ("ip", &[Text(names::ip)]),
                    ("hostname", &[IfGiven, Text(names::dns_label)]),
                    ("nodeName", &[IfSet, Text(names::dns_subdomain)]),
                ]);
                address::routable(&entry.at("ip"));
                address::warn_of_ip(&entry.at("ip"));
            }
        }
        for port in subset.at("ports").items() {
            if subset.list("ports").len() > 1 {
                port.at("name").require();
            }
            port.follow(&[
                ("name", &[IfGiven, Text(names::dns_label)]),
                ("port", &[Port]),
                ("protocol", &[Required, PROTOCOL]),
                ("appProtocol", &[IfSet, Text(names::qualified_name)]),
            ]);
        }
    }
}

fn listed(endpoints: &Value) -> String {
    let mut all = Vec::new();
    for subset in endpoints.list("subsets") {
        let hosts = || subset.list("addresses").iter().map(|address| address.text("ip"));
        if !subset.has("ports") {
            all.extend(hosts().map(str::to_owned));
        }
        for port in subset.list("ports").iter().map(|port| &port["port"]) {
            all.extend(
                hosts().map(|ip| if ip.contains(':') { format!("[{ip}]:{port}") } else { format!("{ip}:{port}") }),
            );
        }
    }
    if endpoints.has("subsets") { first_few(&all) } else { NONE.to_owned() }
}
