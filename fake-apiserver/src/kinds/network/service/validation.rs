//! What a Service must be like.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Spec, addresses};
use crate::kinds::fields::{Field, annotation, protocols};
use crate::kinds::kind::old;
use crate::kinds::network::address;
use crate::kinds::pod::go_value::shown;
use crate::rules::{Check, Edit, Write, metadata, names};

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
    match (spec.release().0, old.get("clusterIP")) {
        (20.., _) => addresses::validate_change(&spec, old),
        (_, Some(address)) if spec.has_cluster_ip() => spec.at("clusterIP").immutable(address),
        _ => {}
    }
    let changed = |field: &str| spec[field] != old[field];
    let both_balance = spec.is("LoadBalancer") && old.is("LoadBalancer");
    spec.at("loadBalancerClass").invalid_if(both_balance && changed("loadBalancerClass"), "may not change once set");
    load_balancer_class(&spec);
    let both_check = spec.has_health_check() && old.has_health_check();
    spec.at("healthCheckNodePort").forbid_if(both_check && changed("healthCheckNodePort"), "field is immutable");
    if spec.release().before(34) {
        named(service, write);
    }
}

pub(super) fn spec(service: &Check, _: &Write) {
    let (spec, annotations) = (service.at("spec"), service.at("metadata.annotations"));
    if let Some((hints, mode)) = annotation(service, TOPOLOGY_HINTS).zip(annotation(service, TOPOLOGY_MODE)) {
        let detail = format!("must match annotations[{TOPOLOGY_HINTS}] when both are specified");
        annotations.key(TOPOLOGY_MODE).invalid_if(hints != mode && spec.release().since(27), &detail);
    }
    if !spec.is_headless() && spec.has_cluster_ip() {
        spec.at("ports").require();
    }
    demands_of_type(&spec);
    let mut port_names = HashSet::new();
    spec.at("ports").items().for_each(|entry| port(&entry, spec.list("ports").len() > 1, &mut port_names));
    metadata::labels(&spec.at("selector"));
    spec.at("sessionAffinity").required_of(&["ClientIP", "None"]);
    if spec["sessionAffinity"] == "ClientIP" {
        let timeout = spec.at("sessionAffinityConfig.clientIP.timeoutSeconds");
        timeout.invalid_if(!(1..=86400).contains(&timeout.number()), "must be greater than 0 and less than 86400");
    }
    match spec.at("clusterIP") {
        _ if spec.release().since(20) => addresses::validate(&spec, &Value::Null),
        address if address.is_zero() || spec.is_headless() || names::parse_ip(address.str()).is_some() => {}
        address => address.invalid("must be empty, 'None', or a valid IP address"),
    }
    spec.at("externalIPs").items().for_each(|external| address::valid_and_routable(&external));
    spec.at("type").required_of(&["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"]);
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
        let first = if spec.release().since(20) { addresses.index(0) } else { spec.at("clusterIP") };
        first.invalid(format!("may not be set to 'None' for {} services", spec.text("type")));
    }
    if spec.is("ExternalName") {
        if spec.release().before(20) {
            spec.at("clusterIP").forbid_if(spec.has("clusterIP"), "must be empty for ExternalName services");
        }
        for field in ["clusterIPs", "ipFamilies", "ipFamilyPolicy"] {
            spec.at(field).forbid_if(spec.has(field), "may not be set for ExternalName services");
        }
        let name = spec.at("externalName");
        name.holding(&name.str().strip_suffix('.').unwrap_or(name.str()).into()).required_as(names::dns_subdomain);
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
    port.at("port").port_number();
    port.at("protocol").required_of(protocols(port.release()));
    match port.at("targetPort") {
        target if target.is_string() => target.conforms(names::port_name),
        target => target.port_number(),
    }
    port.present("appProtocol").inspect(|protocol| protocol.conforms(names::qualified_name));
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
        port.duplicate(shown(
            &port.holding(&json!({"port": port["port"], "protocol": port["protocol"]})),
            "core.v1.ServicePort",
        ));
    }
}

/// The field wins over the annotation. Both allow spaces around a range.
fn source_ranges(spec: &Check, annotation: &Check) {
    let ranges = spec.at_as("loadBalancerSourceRanges", "LoadBalancerSourceRanges");
    let check = |at: &Check, range: &str| at.holding(&range.trim().into()).conforms(address::cidr);
    if !ranges.is_zero() {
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
    match spec.release().0 {
        29.. if spec.is_external() => external.required_of(POLICIES),
        29.. => external.invalid_if(external.is_set(), "may only be set for externally-accessible services"),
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
        health_check.port_number();
    }
    spec.at("internalTrafficPolicy").unset_or(POLICIES);
    spec.at("trafficDistribution").unset_or(match spec.release().0 {
        34.. => &["PreferClose", "PreferSameZone", "PreferSameNode"],
        _ => &["PreferClose"],
    });
}

pub(super) fn status(service: &Check, _: &Write) {
    let (points, modes) = (service.at("status.loadBalancer.ingress"), service.release().since(30));
    if !points.is_zero() && !service["spec"].is("LoadBalancer") && service.release().since(29) {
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
    let warn_if = |applies: bool, since, text: &str| {
        if applies && release.since(since) {
            service.warn_plainly(text);
        }
    };
    let deprecation = format!("annotation {TOPOLOGY_HINTS} is deprecated, please use {TOPOLOGY_MODE} instead");
    warn_if(annotation(service, TOPOLOGY_HINTS).is_some(), 27, &deprecation);
    spec.at("clusterIPs").items().for_each(|address| address::warn_of_ip(&address));
    if spec.is_headless() {
        warn_if(spec.has("loadBalancerIP"), 34, "spec.loadBalancerIP is ignored for headless services");
        warn_if(spec.has("externalIPs"), 34, "spec.externalIPs is ignored for headless services");
        warn_if(spec["sessionAffinity"] != "None", 34, "spec.SessionAffinity is ignored for headless services");
    }
    spec.at("externalIPs").items().for_each(|address| address::warn_of_ip(&address));
    address::warn_of_ip(&spec.at("loadBalancerIP"));
    spec.at("loadBalancerSourceRanges").items().for_each(|range| address::warn_of_cidr(&range));
    let named = spec.is("ExternalName");
    warn_if(named && spec.has("externalIPs"), 28, "spec.externalIPs is ignored when spec.type is \"ExternalName\"");
    warn_if(
        !named && spec.has("externalName"),
        28,
        "spec.externalName is ignored when spec.type is not \"ExternalName\"",
    );
}
