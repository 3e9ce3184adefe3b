//! Ports, DNS and host aliases.

use crate::kinds::fields::PROTOCOL;
use crate::kinds::prelude::*;

const PORT: Table =
    &[("containerPort", &[Required, Port]), ("hostPort", &[IfGiven, Port]), ("protocol", &[Required, PROTOCOL])];

const DNS: Table = &[
    ("nameservers", &[With(|servers| at_most(servers, 3, "nameservers")), Each(&[With(address)])]),
    ("searches", &[With(search_limits), Each(&[With(search_domain)])]),
    ("options", &[Each(&[With(|option| option.holding(&option["name"]).obey(&[RequiredAs("must not be empty")]))])]),
];

pub(super) fn ports(ports: &Check) {
    let mut taken = HashSet::new();
    for port in ports.items() {
        if let Some(name) = port.present("name")
            && name.passes(|| name.conforms(names::port_name))
        {
            name.distinct(&mut taken);
        }
        port.follow(PORT);
    }
}

/// Reports, under `list`, the host ports that `containers` ask for twice.
pub(super) fn host_port_conflicts(list: &Check, containers: &[Value]) {
    let mut taken = HashSet::new();
    for (index, container) in containers.iter().enumerate() {
        for (position, port) in container.list("ports").iter().enumerate() {
            let Some(number) = port.int("hostPort") else { continue };
            let socket = format!("{}/{}/{number}", port.text("protocol"), port.text("hostIP"));
            if let Some(socket) = taken.replace(socket) {
                list.index(index).at("ports").index(position).at("hostPort").duplicate(socket);
            }
        }
    }
}

pub(super) fn host_network(spec: &Check, is_pod: bool) {
    if !spec.flag("hostNetwork") {
        return;
    }
    for container in spec.at("containers").items() {
        for port in container.at("ports").items() {
            let (host, own) = (port.at("hostPort"), port.at("containerPort"));
            if host.number() == own.number() || !(is_pod || host.is_set()) {
                continue;
            }
            if spec.release().has(Feature::HostPortsOnlyInPods) {
                host.invalid_as(host.number(), "must match `containerPort` when `hostNetwork` is true");
            } else {
                own.invalid_as(own.number(), "must match `hostPort` when `hostNetwork` is true");
            }
        }
    }
}

pub(super) fn dns(spec: &Check) {
    let config = spec.at("dnsConfig");
    if spec.text("dnsPolicy") == "None" {
        if !config.is_set() {
            return config.required("must provide `dnsConfig` when `dnsPolicy` is None");
        }
        if !config.has("nameservers") {
            return config
                .at("nameservers")
                .required("must provide at least one DNS nameserver when `dnsPolicy` is None");
        }
    }
    if config.is_set() {
        config.follow(DNS);
    }
}

fn at_most(list: &Check, limit: usize, what: &str) {
    if list.list("").len() > limit {
        list.invalid(format!("must not have more than {limit} {what}"));
    }
}

fn search_limits(searches: &Check) {
    let (paths, characters) = if searches.release().has(Feature::ExpandedDNSConfig) { (32, 2048) } else { (6, 256) };
    at_most(searches, paths, "search paths");
    if searches.texts("").map(|domain| domain.len() + 1).sum::<usize>() > characters + 1 {
        let why = format!("must not have more than {characters} characters (including spaces) in the search list");
        searches.invalid(why);
    }
}

fn search_domain(domain: &Check) {
    let relaxed = domain.release().has(Feature::RelaxedDNSSearchValidation);
    if relaxed && domain.str() == "." {
        return;
    }
    let name = Value::from(domain.str().strip_suffix('.').unwrap_or(domain.str()));
    domain.holding(&name).conforms(if relaxed { subdomain_with_underscores } else { names::dns_subdomain });
}

fn subdomain_with_underscores(name: &str, _: Release) -> Vec<String> {
    let is_label =
        |label: &str| names::is_word(label.strip_prefix('_').unwrap_or(label), u8::is_ascii_lowercase, b"-_");
    names::complaints(name, 253, name.split('.').all(is_label), || {
        let rule = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '_', '-' or \
            '.', and must start and end with an alphanumeric character";
        let label = "_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?";
        names::explain(rule, &format!(r"{label}(\.{label})*"), &["example.com"])
    })
}

pub(super) fn address(address: &Check) {
    if address.release().has(Feature::UniformPodAddressErrors) {
        address.conforms(names::ip);
    } else if !names::ip(address.str(), address.release()).is_empty() {
        address.invalid_text("must be valid IP address");
    }
}

pub(super) fn host_aliases(aliases: &Check) {
    for alias in aliases.items() {
        if aliases.release().has(Feature::UniformPodAddressErrors) {
            alias.follow(&[("ip", &[With(address)]), ("hostnames", &[Each(&[Text(names::dns_subdomain)])])]);
        } else {
            address(&aliases.at("ip").holding(&alias["ip"]));
            for name in alias.list("hostnames") {
                aliases.at("hostnames").holding(name).conforms(names::dns_subdomain);
            }
        }
    }
}
