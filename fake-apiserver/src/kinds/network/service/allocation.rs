//! Giving a Service its address and its node ports. This comes before validation, so its refusals come alone.

use std::collections::HashMap;
use std::net::IpAddr;
use std::ops::RangeInclusive;

use super::{Spec, addresses};
use crate::kinds::prelude::*;
use crate::rules::names::parse_ip;
use crate::rules::{CauseType, FieldError, Subject, errors_in};

const PORTS: RangeInclusive<i64> = 30000..=32767;
/// The lowest are handed out last, so that they stay free for those who name them.
const RESERVED_PORTS: i64 = 86;

pub(super) fn claims(service: &Value) -> Vec<String> {
    let spec = &service["spec"];
    let ports = if spec.has_node_ports() { spec.node_ports() } else { Vec::new() };
    let ports = ports.into_iter().chain(spec.int("healthCheckNodePort")).map(|port| port.to_string());
    parse_ip(spec.text("clusterIP")).map(|address| address.to_string()).into_iter().chain(ports).collect()
}

pub(super) fn allocate(service: &mut Value, write: &Write) -> Result<(), Status> {
    let name = service.text("metadata.name").to_owned();
    let (spec, old, release) = (service.place("spec"), &old(write)["spec"], write.api.release);
    let mut allocator = Allocator { write, name: &name, taken: HashSet::new() };
    if release.has(Feature::AllocationOnUpdateAndDryRun) {
        keep_allocated(spec, old);
    }
    if release.has(Feature::ClusterIpList) {
        addresses::follow_cluster_ip(spec, old);
    }
    if release.has(Feature::IPv6DualStack) && spec.has_cluster_ip() && !addresses::still_prefers_both(spec, old) {
        addresses::default_policy(spec, old);
        allocator.check(spec, addresses::validate)?;
        addresses::release_second_family(spec, old);
        allocator.check(spec, addresses::validate_policy)?;
        allocator.check(spec, addresses::validate_configured)?;
        addresses::default_families(spec);
    }
    if spec.has_cluster_ip() && !old.has_cluster_ip() && !spec.is_headless() {
        allocator.address(spec)?;
    }
    match write.old {
        _ if !spec.has_node_ports() => {}
        None => allocator.first_ports(spec)?,
        Some(_) => allocator.changed_ports(spec, old)?,
    }
    if spec.has_health_check() && !old.has_health_check() {
        allocator.health_check_port(spec)?;
    }
    Ok(())
}

/// What was allocated stays when an update leaves it out. Node ports are found again by the name of their port.
fn keep_allocated(spec: &mut Value, old: &Value) {
    let kept = [
        ("clusterIP", Value::has_cluster_ip as fn(&Value) -> bool),
        ("clusterIPs", Value::has_cluster_ip),
        ("healthCheckNodePort", Value::has_health_check),
    ];
    for (field, needs) in kept {
        if needs(old) && needs(spec) && !spec.has(field) {
            spec.copy_from(old, field);
        }
    }
    if old.is_given_node_ports() && spec.is_given_node_ports() {
        let named = spec.node_ports();
        for port in spec.list_mut("ports") {
            let before = old.list("ports").iter().find(|before| before["name"] == port["name"]);
            if let Some(number) = before.and_then(|before| before.int("nodePort")).filter(|it| !named.contains(it)) {
                port.fill("nodePort", number);
            }
        }
    }
}

struct Allocator<'a> {
    write: &'a Write<'a>,
    name: &'a str,
    /// The ports that this write has taken.
    taken: HashSet<i64>,
}

impl Allocator<'_> {
    fn refuse(&self, errors: &[FieldError]) -> Status {
        Subject { group: "", kind: "Service", name: self.name }.invalid(errors, self.write.api.release)
    }

    fn check(&self, spec: &Value, rule: fn(&Check, &Value)) -> Result<(), Status> {
        let errors = errors_in(spec, self.write.api.release, |it| rule(&it.rooted("spec"), &old(self.write)["spec"]));
        if errors.is_empty() { Ok(()) } else { Err(self.refuse(&errors)) }
    }

    fn is_claimed(&self, claim: impl ToString) -> bool {
        self.write.cluster.is_claimed("", "services", &claim.to_string())
    }

    /// A free number of `range`, from a random start.
    fn pick(&self, range: RangeInclusive<i64>, reserved: i64, is_free: impl Fn(&i64) -> bool) -> Option<i64> {
        let (low, end) = (range.start() + reserved, *range.end());
        let start = low + self.write.cluster.random().cast_signed().rem_euclid(end - low + 1);
        (start..=end).chain(low..start).chain(*range.start()..low).find(is_free)
    }

    fn address(&self, spec: &mut Value) -> Result<(), Status> {
        let network = self.write.cluster.service_range();
        let (host, hosts) = (|number| network.host(number), network.hosts());
        let (asked, release) = (spec.text("clusterIP"), self.write.api.release);
        let address = match parse_ip(asked) {
            None if !asked.is_empty() => return Ok(()),
            None if self.write.dry_run && release.lacks(Feature::AllocationOnUpdateAndDryRun) => return Ok(()),
            None if self.write.dry_run => host(0),
            None => self
                .pick(hosts, network.reserved(), |number| !self.is_claimed(host(*number)))
                .map(host)
                .ok_or_else(|| Status::internal("failed to allocate a serviceIP: range is full"))?,
            Some(IpAddr::V4(address)) if (host(*hosts.start())..=host(*hosts.end())).contains(&address) => {
                if self.is_claimed(address) && !self.write.dry_run {
                    return Err(self.refuse_address(spec, "provided IP is already allocated"));
                }
                if release.lacks(Feature::ClusterIpList) {
                    return Ok(());
                }
                return Ok(_ = spec.set("clusterIPs", [asked.to_owned()]));
            }
            Some(address) => {
                let range = format!("is not in the valid range. The range of valid IPs is {network}");
                return Err(match release.has(Feature::AddressInAllocationErrors) {
                    _ if release.has(Feature::MultiCIDRServiceAllocator) && !self.write.dry_run => {
                        self.refuse_address(spec, "the provided network does not match the current range")
                    }
                    true => self.refuse_address(spec, &format!("the provided IP ({address}) {range}")),
                    false => self.refuse_address(spec, &format!("provided IP {range}")),
                });
            }
        };
        spec.set("clusterIP", address.to_string());
        if release.has(Feature::ClusterIpList) {
            spec.set("clusterIPs", [address.to_string()]);
        }
        Ok(())
    }

    fn refuse_address(&self, spec: &Value, why: &str) -> Status {
        let asked = spec.text("clusterIP");
        let (field, detail) = match self.write.api.release {
            release if release.has(Feature::AddressInAllocationErrors) => {
                ("clusterIPs", format!("failed to allocate IP {asked}: {why}"))
            }
            release if release.has(Feature::ClusterIpList) => {
                ("clusterIPs", format!("failed to allocated ip:{asked} with error:{why}"))
            }
            _ => ("clusterIP", why.to_owned()),
        };
        self.refuse(&[FieldError::new(CauseType::Invalid, format!("spec.{field}"), spec[field].clone(), detail)])
    }

    /// A dry run is given numbers past the end of the range.
    fn any_port(&mut self) -> Result<i64, Status> {
        let port = match self.write.dry_run {
            true => (PORTS.end() + 2..).nth(self.taken.len()),
            false => self.pick(PORTS, RESERVED_PORTS, |port| !self.taken.contains(port) && !self.is_claimed(port)),
        };
        let port = port.ok_or_else(|| Status::internal("failed to allocate a nodePort: range is full"))?;
        self.taken.insert(port);
        Ok(port)
    }

    /// A dry run does not check the range.
    fn take_port(&mut self, port: i64) -> Result<(), &'static str> {
        if !PORTS.contains(&port) && !self.write.dry_run {
            Err("provided port is not in the valid range. The range of valid ports is 30000-32767")
        } else if self.is_claimed(port) || !self.taken.insert(port) {
            Err("provided port is already allocated")
        } else {
            Ok(())
        }
    }

    fn take_node_port(&mut self, index: usize, port: i64) -> Result<i64, Status> {
        let refusal = |why| FieldError::new(CauseType::Invalid, format!("spec.ports[{index}].nodePort"), port, why);
        self.take_port(port).map(|()| port).map_err(|why| self.refuse(&[refusal(why)]))
    }

    /// On a create, entries with the same port, as for TCP and UDP, share a node port.
    fn first_ports(&mut self, spec: &mut Value) -> Result<(), Status> {
        let asked: Vec<_> = spec.list("ports").iter().map(|port| (port.int("port"), port.int("nodePort"))).collect();
        let (automatic, mut shared) = (spec.is_given_node_ports(), HashMap::new());
        for (index, (entry, &(port, own))) in spec.list_mut("ports").iter_mut().zip(&asked).enumerate() {
            let number = match (shared.get(&port).copied(), own) {
                (_, None) if !automatic => continue,
                (Some(shared), Some(own)) if shared != own => self.take_node_port(index, own)?,
                (Some(shared), _) => shared,
                (None, _) => match asked.iter().find_map(|(other, number)| number.filter(|_| *other == port)) {
                    Some(number) => self.take_node_port(index, number)?,
                    None => self.any_port()?,
                },
            };
            shared.entry(port).or_insert(number);
            entry.set("nodePort", number);
        }
        Ok(())
    }

    fn changed_ports(&mut self, spec: &mut Value, old: &Value) -> Result<(), Status> {
        let (automatic, mut seen) = (spec.is_given_node_ports(), HashSet::new());
        let mut held: HashSet<_> = old.node_ports().into_iter().collect();
        for (index, entry) in spec.list_mut("ports").iter_mut().enumerate() {
            let number = match entry.int("nodePort") {
                None if !automatic => continue,
                None => self.any_port()?,
                Some(number) if held.insert(number) => self.take_node_port(index, number)?,
                Some(number) => number,
            };
            let key = format!("{{{} {number}}}", entry.set("nodePort", number).text("protocol"));
            if let Some(key) = seen.replace(key) {
                return Err(Status::unexplained(format!("duplicate nodePort: {key}")));
            }
        }
        Ok(())
    }

    fn health_check_port(&mut self, spec: &mut Value) -> Result<(), Status> {
        match spec.int("healthCheckNodePort") {
            None => _ = spec.set("healthCheckNodePort", self.any_port()?),
            Some(port) => self.take_port(port).map_err(|why| {
                Status::internal(format!("failed to allocate requested HealthCheck NodePort {port}: {why}"))
            })?,
        }
        Ok(())
    }
}
