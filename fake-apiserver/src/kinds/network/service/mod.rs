//! Service.

mod addresses;
mod allocation;
pub(in crate::kinds) mod range;
mod validation;

use super::address::load_balancer_addresses;
use crate::kinds::prelude::*;

pub(in crate::kinds) const SERVICE: Kind = Kind {
    strategy: Strategy { create_on_update: true, returns_deleted: true, ..Strategy::USUAL },
    default,
    prepare,
    create: &[validation::named, validation::spec, validation::warnings],
    update: &[metadata_update, validation::change, validation::spec, validation::warnings],
    subresource: &[metadata_update, validation::status],
    hidden: |service| service["spec"].is("ExternalName").then_some("spec.internalTrafficPolicy"),
    claims: allocation::claims,
    selectable: &["spec.clusterIP", "spec.type"],
    columns: &[
        NAME,
        column("Type", Cell::Text("spec.type")),
        column("Cluster-IP", Cell::Or("spec.clusterIP", NONE)),
        column("External-IP", Cell::From(external_addresses)),
        column("Port(s)", Cell::From(ports)),
        AGE,
        column("Selector", Cell::Labels("spec.selector")).wide(),
    ],
    ..Kind::PLAIN
};

/// What a Service's `spec` asks for.
trait Spec: Edit {
    fn is(&self, kind: &str) -> bool {
        self.text("type") == kind
    }

    fn is_headless(&self) -> bool {
        self.text("clusterIP") == "None"
    }

    fn has_cluster_ip(&self) -> bool {
        self.has("") && !self.is("ExternalName")
    }

    fn has_node_ports(&self) -> bool {
        self.is("NodePort") || self.is("LoadBalancer")
    }

    /// Whether ports that name no node port are given one.
    fn is_given_node_ports(&self) -> bool {
        self.is("NodePort") || self.is("LoadBalancer") && *self.at("allocateLoadBalancerNodePorts") != false
    }

    fn has_health_check(&self) -> bool {
        self.is("LoadBalancer") && self.text("externalTrafficPolicy") == "Local"
    }

    fn is_external(&self) -> bool {
        self.has_node_ports() || self.is("ClusterIP") && !self.list("externalIPs").is_empty()
    }

    fn node_ports(&self) -> Vec<i64> {
        self.list("ports").iter().filter_map(|port| port.int("nodePort")).collect()
    }
}

impl Spec for Value {}

fn default(service: &mut Value, api: Api) {
    let spec = service.place("spec").fill_zero("sessionAffinity", "None").fill_zero("type", "ClusterIP");
    match spec.text("sessionAffinity") {
        "None" => _ = spec.remove_at("sessionAffinityConfig"),
        "ClientIP" => _ = spec.fill("sessionAffinityConfig.clientIP.timeoutSeconds", 10800),
        _ => {}
    }
    spec.each("ports[]", |port| {
        let number = port.int("port").unwrap_or_default();
        port.fill_zero("protocol", "TCP").fill_zero("targetPort", number);
    });
    if spec.has_node_ports() || api.release.has(Feature::TrafficPolicyForExternalIps) && spec.is_external() {
        spec.fill_zero("externalTrafficPolicy", "Cluster");
    }
    if api.release.has(Feature::ServiceInternalTrafficPolicy) && spec.has_cluster_ip() {
        spec.fill("internalTrafficPolicy", "Cluster");
    }
    if api.release.has(Feature::ServiceLBNodePortControl) && spec.is("LoadBalancer") {
        spec.fill("allocateLoadBalancerNodePorts", true);
        for point in service.list_mut("status.loadBalancer.ingress").iter_mut().filter(|point| point.has("ip")) {
            if api.release.has(Feature::LoadBalancerIPMode) {
                point.fill("ipMode", "VIP");
            }
        }
    }
}

fn prepare(service: &mut Value, write: &Write) -> Result<(), Status> {
    if write.subresource.is_some() {
        return Ok(());
    }
    let release = write.api.release;
    allocation::allocate(service, write)?;
    let spec = service.place("spec");
    if let Some(old) = write.old.filter(|_| release.has(Feature::ServiceTypeFieldsDropped)) {
        drop_what_the_type_no_longer_has(spec, &old["spec"]);
    }

    let was_balanced = write.old.is_some_and(|old| old["spec"].is("LoadBalancer"));
    if !spec.is("LoadBalancer")
        && (release.has(Feature::LoadBalancerStatusAlwaysCleared)
            || release.has(Feature::LoadBalancerStatusCleared) && was_balanced)
    {
        service.set("status.loadBalancer", json!({}));
    }
    Ok(())
}

/// Fields that belonged to the old type go, unless the writer changed them: then validation refuses them.
fn drop_what_the_type_no_longer_has(spec: &mut Value, old: &Value) {
    type Needs = fn(&Value) -> bool;
    const OWNED: [(Needs, &[&str]); 7] = [
        (Value::has_cluster_ip, &["clusterIP", "clusterIPs"]),
        (Value::has_cluster_ip, &["ipFamilies"]),
        (Value::has_cluster_ip, &["ipFamilyPolicy"]),
        (Value::has_health_check, &["healthCheckNodePort"]),
        (|spec| spec.is("LoadBalancer"), &["allocateLoadBalancerNodePorts"]),
        (|spec| spec.is("LoadBalancer"), &["loadBalancerClass"]),
        (Value::is_external, &["externalTrafficPolicy"]),
    ];
    for (needs, fields) in OWNED {
        if needs(old) && !needs(spec) && fields.iter().all(|field| spec[field] == old[field]) {
            fields.iter().for_each(|field| _ = spec.remove_at(field));
        }
    }
    let held = old.node_ports();
    if old.has_node_ports() && !spec.has_node_ports() && spec.node_ports().iter().all(|port| held.contains(port)) {
        spec.each("ports[]", |port| _ = port.remove_at("nodePort"));
    }
}

fn external_addresses(service: &Value) -> String {
    let given = service.list("spec.externalIPs").iter().map(|address| address.text(""));
    match service.text("spec.type") {
        "ExternalName" => service.text("spec.externalName").to_owned(),
        "LoadBalancer" => or(commas(load_balancer_addresses(service).into_iter().chain(given)), "<pending>"),
        _ => or(commas(given), NONE),
    }
}

fn ports(service: &Value) -> String {
    let ports = service.list("spec.ports").iter().map(|port| match is_zero(&port["nodePort"]) {
        true => format!("{}/{}", port["port"], port.text("protocol")),
        false => format!("{}:{}/{}", port["port"], port["nodePort"], port.text("protocol")),
    });
    or(commas(ports), NONE)
}
