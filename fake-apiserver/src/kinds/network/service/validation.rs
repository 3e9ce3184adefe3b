//! What a Service must be like.

use super::{Spec, addresses};
use crate::kinds::fields::PROTOCOL;
use crate::kinds::go::shown;
use crate::kinds::network::address;
use crate::kinds::prelude::*;

const ONLY_LOAD_BALANCER: &str = "may only be used when `type` is 'LoadBalancer'";
const POLICIES: &[&str] = &["Cluster", "Local"];
const TOPOLOGY_HINTS: &str = "service.kubernetes.io/topology-aware-hints";
const TOPOLOGY_MODE: &str = "service.kubernetes.io/topology-mode";
const SOURCE_RANGES: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";

pub(super) fn named(service: &Check, _: &Write) {
    metadata::validate(&service.at("metadata"), true, names::DNS_1035_LABEL);
}

pub(super) fn change(service: &Check, write: &Write) {
    let (spec, old) = (service.at("spec"), &old(write)["spec"]);
    match (spec.release().has(Feature::ClusterIpList), old.get("clusterIP")) {
        (true, _) => addresses::validate_change(&spec, old),
        (_, Some(address)) if spec.has_cluster_ip() => spec.at("clusterIP").immutable(address),
        _ => {}
    }
    let changed = |field: &str| spec[field] != old[field];
    let both_balance = spec.is("LoadBalancer") && old.is("LoadBalancer");
    spec.at("loadBalancerClass").invalid_if(both_balance && changed("loadBalancerClass"), "may not change once set");
    load_balancer_class(&spec);
    let both_check = spec.has_health_check() && old.has_health_check();
    spec.at("healthCheckNodePort").forbid_if(both_check && changed("healthCheckNodePort"), "field is immutable");
    if spec.release().lacks(Feature::ServiceNameCheckedOnCreateOnly) {
        named(service, write);
    }
}

pub(super) fn spec(service: &Check, _: &Write) {
    let (spec, annotations) = (service.at("spec"), service.at("metadata.annotations"));
    if let Some((hints, mode)) = service.annotation(TOPOLOGY_HINTS).zip(service.annotation(TOPOLOGY_MODE)) {
        let detail = format!("must match annotations[{TOPOLOGY_HINTS}] when both are specified");
        annotations
            .key(TOPOLOGY_MODE)
            .invalid_if(hints != mode && spec.release().has(Feature::TopologyModeAnnotation), &detail);
    }
    if !spec.is_headless() && spec.has_cluster_ip() {
        spec.at("ports").require();
    }
    demands_of_type(&spec);
    let mut port_names = HashSet::new();
    spec.at("ports").items().for_each(|entry| port(&entry, spec.list("ports").len() > 1, &mut port_names));
    metadata::labels(&spec.at("selector"));
    spec.at("sessionAffinity").obey(&[Required, OneOf(&["ClientIP", "None"])]);
    if spec["sessionAffinity"] == "ClientIP" {
        let timeout = spec.at("sessionAffinityConfig.clientIP.timeoutSeconds");
        timeout.invalid_if(!(1..=86400).contains(&timeout.number()), "must be greater than 0 and less than 86400");
    }
    match spec.at("clusterIP") {
        _ if spec.release().has(Feature::ClusterIpList) => addresses::validate(&spec, &Value::Null),
        address if address.is_zero() || spec.is_headless() || names::parse_ip(address.str()).is_some() => {}
        address => address.invalid("must be empty, 'None', or a valid IP address"),
    }
    spec.at("externalIPs").items().for_each(|external| address::valid_and_routable(&external));
    spec.at("type").obey(&[Required, OneOf(&["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"])]);
    distinct_ports(&spec);
    source_ranges(&spec, &annotations.key(SOURCE_RANGES));
    let allocates = spec.at("allocateLoadBalancerNodePorts");
    allocates.forbid_if(allocates.is_set() && !spec.is("LoadBalancer"), ONLY_LOAD_BALANCER);
    load_balancer_class(&spec);
    traffic_policies(&spec);
}

fn demands_of_type(spec: &Check) {
    let addresses = spec.at("clusterIPs");
    if spec.has_node_ports() && spec.is_headless() {
        let first = if spec.release().has(Feature::ClusterIpList) { addresses.index(0) } else { spec.at("clusterIP") };
        first.invalid(format!("may not be set to 'None' for {} services", spec.text("type")));
    }
    if spec.is("ExternalName") {
        if spec.release().lacks(Feature::ClusterIpList) {
            spec.at("clusterIP").forbid_if(spec.has("clusterIP"), "must be empty for ExternalName services");
        }
        for field in ["clusterIPs", "ipFamilies", "ipFamilyPolicy"] {
            spec.at(field).forbid_if(spec.has(field), "may not be set for ExternalName services");
        }
        let name = spec.at("externalName");
        name.holding(&name.str().strip_suffix('.').unwrap_or(name.str()).into())
            .obey(&[Required, Text(names::dns_subdomain)]);
    }
}

fn port(port: &Check, needs_name: bool, seen: &mut HashSet<String>) {
    let name = port.at("name");
    if !name.is_zero() {
        name.conforms(names::dns_label);
        name.distinct(seen);
    } else if needs_name {
        name.required("");
    }
    port.follow(&[("port", &[Port]), ("protocol", &[Required, PROTOCOL])]);
    match port.at("targetPort") {
        target if target.is_string() => target.conforms(names::port_name),
        target => target.obey(&[Port]),
    }
    port.at("appProtocol").obey(&[IfSet, Text(names::qualified_name)]);
}

fn distinct_ports(spec: &Check) {
    let ports = spec.at("ports");
    let with_node_port = || ports.items().filter(|port| port.has("nodePort"));
    for port in with_node_port() {
        port.at("nodePort").forbid_if(spec.is("ClusterIP"), "may not be used when `type` is 'ClusterIP'");
    }
    let mut seen = HashSet::new();
    for port in with_node_port().filter(|port| !seen.insert((port.int("nodePort"), &port.value["protocol"]))) {
        port.at("nodePort").duplicate(port["nodePort"].clone());
    }
    let mut seen = HashSet::new();
    for port in ports.items().filter(|port| !seen.insert((port.int("port"), &port.value["protocol"]))) {
        let key = json!({"port": port["port"], "protocol": port["protocol"]});
        port.duplicate(shown(&port.holding(&key), "core.v1.ServicePort"));
    }
}

/// The field wins over the annotation. Both allow spaces around a range.
fn source_ranges(spec: &Check, annotation: &Check) {
    let ranges = spec.at_as("loadBalancerSourceRanges", "LoadBalancerSourceRanges");
    let check = |at: &Check, range: &str| at.holding(&range.trim().into()).conforms(address::cidr);
    if spec.release().lacks(Feature::ExamplesInCidrErrors) {
        let listed = Vec::from_iter(ranges.texts(""));
        let (at, shown, all) = match listed.is_empty() {
            true => (annotation, annotation.str().to_owned(), annotation.str().trim().split_terminator(',').collect()),
            false => (&ranges, format!("[{}]", listed.join(" ")), listed),
        };
        at.forbid_if(at.is_set() && !spec.is("LoadBalancer"), ONLY_LOAD_BALANCER);
        if all.iter().any(|range| names::parse_cidr(range.trim()).is_none()) {
            at.invalid_as(shown, "must be a list of IP ranges. For example, 10.240.0.0/24,10.250.0.0/24 ");
        }
    } else if !ranges.is_zero() {
        ranges.forbid_if(!spec.is("LoadBalancer"), ONLY_LOAD_BALANCER);
        ranges.items().for_each(|range| check(&range, range.str()));
    } else if annotation.is_set() {
        annotation.forbid_if(!spec.is("LoadBalancer"), ONLY_LOAD_BALANCER);
        if !annotation.str().trim().is_empty() {
            annotation.str().split(',').for_each(|range| check(annotation, range));
        }
    }
}

fn load_balancer_class(spec: &Check) {
    match spec.present("loadBalancerClass") {
        Some(class) if spec.is("LoadBalancer") => class.conforms(names::qualified_name),
        Some(class) => class.forbidden(ONLY_LOAD_BALANCER),
        None => {}
    }
}

fn traffic_policies(spec: &Check) {
    let (external, health_check) = (spec.at("externalTrafficPolicy"), spec.at("healthCheckNodePort"));
    match spec.release().has(Feature::TrafficPolicyForExternalIps) {
        true if spec.is_external() => external.obey(&[Required, OneOf(POLICIES)]),
        true => external.invalid_if(external.is_set(), "may only be set for externally-accessible services"),
        _ if spec.has_node_ports() => {
            let known = POLICIES.contains(&external.str());
            external.invalid_if(!known, "ExternalTrafficPolicy must be empty, Cluster or Local");
        }
        _ => {
            let detail = "ExternalTrafficPolicy can only be set on NodePort and LoadBalancer service";
            external.invalid_if(external.is_set(), detail);
        }
    }
    if !spec.has_health_check() {
        let detail = "may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'";
        health_check.invalid_if(health_check.is_set(), detail);
    } else if health_check.require() {
        health_check.obey(&[Port]);
    }
    spec.at("internalTrafficPolicy").obey(&[IfSet, OneOf(POLICIES)]);
    spec.at("trafficDistribution").obey(&[
        IfSet,
        OneOf(match spec.release().has(Feature::PreferSameTrafficDistribution) {
            true => &["PreferClose", "PreferSameZone", "PreferSameNode"],
            false => &["PreferClose"],
        }),
    ]);
}

pub(super) fn status(service: &Check, _: &Write) {
    let (points, modes) =
        (service.at("status.loadBalancer.ingress"), service.release().has(Feature::LoadBalancerIPMode));
    if !points.is_zero()
        && !service["spec"].is("LoadBalancer")
        && service.release().has(Feature::LoadBalancerStatusValidation)
    {
        return points.forbidden("may only be used when `spec.type` is 'LoadBalancer'");
    }
    for point in points.items() {
        address::load_balancer_point(&point, || match point.present("ipMode").filter(|_| modes) {
            Some(mode) if point.has("ip") => mode.one_of(&["Proxy", "VIP"]),
            Some(mode) => mode.forbidden("may not be specified when `ip` is not set"),
            None => {}
        });
        address::warn_of_ip(&point.at("ip"));
    }
}

pub(super) fn warnings(service: &Check, _: &Write) {
    let (spec, release) = (service.at("spec"), service.release());
    let warn_if = |applies: bool, feature, text: &str| {
        if applies && release.has(feature) {
            service.warn_plainly(text);
        }
    };
    let deprecation = format!("annotation {TOPOLOGY_HINTS} is deprecated, please use {TOPOLOGY_MODE} instead");
    warn_if(service.annotation(TOPOLOGY_HINTS).is_some(), Feature::TopologyModeAnnotation, &deprecation);
    spec.at("clusterIPs").items().for_each(|address| address::warn_of_ip(&address));
    let ignored = [
        ("loadBalancerIP", spec.has("loadBalancerIP")),
        ("externalIPs", spec.has("externalIPs")),
        ("SessionAffinity", spec["sessionAffinity"] != "None"),
    ];
    for (field, is_set) in ignored.into_iter().filter(|_| spec.is_headless()) {
        warn_if(is_set, Feature::HeadlessServiceWarnings, &format!("spec.{field} is ignored for headless services"));
    }
    spec.at("externalIPs").items().for_each(|address| address::warn_of_ip(&address));
    address::warn_of_ip(&spec.at("loadBalancerIP"));
    spec.at("loadBalancerSourceRanges").items().for_each(|range| address::warn_of_cidr(&range));
    let named = spec.is("ExternalName");
    let (ignored, is) = if named { ("externalIPs", "is") } else { ("externalName", "is not") };
    let why = format!("spec.{ignored} is ignored when spec.type {is} \"ExternalName\"");
    warn_if(spec.has(ignored), Feature::ExternalNameWarnings, &why);
}
