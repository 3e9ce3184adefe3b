//! NetworkPolicy.

use super::address;
use crate::kinds::prelude::*;
use crate::kinds::print;
use crate::rules::names::parse_cidr;

const DIRECTIONS: [(&str, &str); 2] = [("spec.ingress", "from"), ("spec.egress", "to")];

pub(in crate::kinds) const NETWORK_POLICY: Kind = Kind {
    strategy: Strategy { generation: Generation::Exactly("spec"), ..Strategy::USUAL },
    default,
    create: &[subdomain_metadata, spec],
    update: &[subdomain_metadata, spec, metadata_update, spec],
    columns: &[NAME, column("Pod-Selector", Cell::From(|policy| print::selector(policy.at("spec.podSelector")))), AGE],
    ..Kind::PLAIN
};

fn default(policy: &mut Value, _: Api) {
    for ports in ["spec.ingress[].ports[]", "spec.egress[].ports[]"] {
        policy.each(ports, |port| _ = port.fill("protocol", "TCP"));
    }
    let types: &[&str] = if policy.list("spec.egress").is_empty() { &["Ingress"] } else { &["Ingress", "Egress"] };
    policy.fill_zero("spec.policyTypes", types);
}

fn spec(policy: &Check, _: &Write) {
    selector::validate(&policy.at("spec.podSelector"));
    for (rules, peers) in DIRECTIONS {
        for rule in policy.at(rules).items() {
            rule.at("ports").items().for_each(|entry| port(&entry));
            rule.at(peers).items().for_each(|entry| peer(&entry));
        }
    }
    let types = policy.at("spec.policyTypes");
    if types.list("").len() > 2 {
        let shown = go::named_list("networking.PolicyType", &types);
        return types.invalid_as(shown, "may not specify more than two policyTypes");
    }
    types.items().for_each(|direction| direction.one_of(&["Ingress", "Egress"]));
}

fn port(entry: &Check) {
    let (port, end) = (entry.at("port"), entry.at("endPort"));
    let protocols = entry.release().pick(Feature::SCTPSupport, &["TCP", "UDP", "SCTP"][..], &["TCP", "UDP"]);
    entry.at("protocol").obey(&[IfSet, OneOf(protocols)]);
    match port.value {
        Value::Null => end.invalid_if(end.is_set(), "may not be specified when `port` is not specified"),
        Value::String(_) => {
            end.invalid_if(end.is_set(), "may not be specified when `port` is non-numeric");
            port.conforms(names::port_name);
        }
        _ => {
            port.obey(&[Port]);
            if end.is_set() {
                if end.number() < port.number() {
                    end.invalid_as(port.number(), "must be greater than or equal to `port`");
                }
                end.obey(&[Port]);
            }
        }
    }
}

fn peer(peer: &Check) {
    let selectors = ["podSelector", "namespaceSelector"].map(|field| peer.at(field));
    selectors.iter().for_each(selector::validate);
    let selects = selectors.iter().any(Check::is_set);
    match peer.present("ipBlock") {
        Some(addresses) => {
            block(&addresses);
            peer.forbid_if(selects, "may not specify both ipBlock and another peer");
        }
        None if selects => {}
        None => peer.required("must specify a peer"),
    }
}

fn block(block: &Check) {
    let whole = block.at("cidr");
    whole.obey(&[Required, Text(address::cidr)]);
    address::warn_of_cidr(&whole);
    let Some((start, length)) = parse_cidr(whole.str()) else { return };
    for hole in block.at("except").items() {
        hole.conforms(address::cidr);
        address::warn_of_cidr(&hole);
        if let Some((inner, inner_length)) = parse_cidr(hole.str()) {
            let inside = names::network(inner, length) == names::network(start, length) && inner_length > length;
            hole.invalid_if(!inside, "must be a strict subset of `cidr`");
        }
    }
}
