//! What decoding adds to a pod spec.

use reapply_model::facts;

use super::{CONTAINER_LISTS, PROBES, image, init_annotations, pod_resources};
use crate::kinds::prelude::*;
use crate::kinds::storage::claim;

/// `0644`.
const FILE_MODE: i64 = 420;

/// Defaults a pod template, or the part of a Pod that is like one.
pub(crate) fn template(template: &mut Value, api: Api) {
    init_annotations::read(template, api);
    spec(template.place("spec"), api.release);
    init_annotations::write(template, api);
}

/// Defaults what only a Pod has defaults for.
pub(super) fn pod(pod: &mut Value, api: Api) {
    let spec = pod.place("spec");
    spec.fill("enableServiceLinks", true);
    host_ports(spec);
    spec.each("containers[].resources", request_limits).each("initContainers[].resources", request_limits);
    if api.release.has(Feature::PodLevelResources) {
        pod_resources::default(spec);
    }
    if api.release.has(Feature::NegativeGracePeriodDefault)
        && spec.int("terminationGracePeriodSeconds").is_some_and(i64::is_negative)
    {
        spec.set("terminationGracePeriodSeconds", 1);
    }
    if api.release.has(Feature::DualStackFields) {
        pod.each("status", primary_address);
    }
    for list in ["containerStatuses[]", "initContainerStatuses[]", "ephemeralContainerStatuses[]"] {
        pod.place("status").each(list, |status| {
            status.each("allocatedResources", round_up).each("resources", requirements);
        });
    }
}

/// `podIP` and the first of `podIPs` are one field, and `podIP` wins.
fn primary_address(status: &mut Value) {
    let first = status.at("podIPs")[0].text("ip").to_owned();
    match status.text("podIP").to_owned() {
        primary if primary == first => {}
        primary if primary.is_empty() => _ = status.set("podIP", first),
        primary => _ = status.set("podIPs", json!([{"ip": primary}])),
    }
}

/// Requests what is limited and not requested.
pub(super) fn request_limits(resources: &mut Value) {
    let limits = resources["limits"].clone();
    for (name, limit) in members(&limits) {
        let request = &mut resources.place("requests")[name];
        if request.is_null() {
            *request = limit.clone();
        }
    }
}

fn spec(spec: &mut Value, release: Release) {
    spec.fill_zero("dnsPolicy", "ClusterFirst")
        .fill_zero("restartPolicy", "Always")
        .fill_zero("schedulerName", "default-scheduler")
        .fill("securityContext", json!({}))
        .fill("terminationGracePeriodSeconds", 30)
        .each("overhead", round_up)
        .each("resources", requirements)
        .each("volumes[]", volume);
    // An alias loses to its field, and is always written beside it.
    for names in facts::twins("PodSpec") {
        if let Some(value) = names.iter().find_map(|name| spec.get(name).cloned()) {
            names.iter().for_each(|name| _ = spec.set(name, value.clone()));
        }
    }
    for list in CONTAINER_LISTS {
        spec.list_mut(list).iter_mut().for_each(container);
    }
    if release.lacks(Feature::HostPortsOnlyInPods) {
        host_ports(spec);
    }
}

fn host_ports(spec: &mut Value) {
    if !spec.flag("hostNetwork") {
        return;
    }
    for ports in ["containers[].ports[]", "initContainers[].ports[]"] {
        spec.each(ports, |port| {
            if let Some(number) = port.int("containerPort").filter(|&number| number != 0) {
                port.fill_zero("hostPort", number);
            }
        });
    }
}

fn container(container: &mut Value) {
    if container.text("imagePullPolicy").is_empty() {
        let policy = if image::is_latest(container.text("image")) { "Always" } else { "IfNotPresent" };
        container.set("imagePullPolicy", policy);
    }
    container
        .fill_zero("terminationMessagePath", "/dev/termination-log")
        .fill_zero("terminationMessagePolicy", "File")
        .each("ports[]", |port| _ = port.fill_zero("protocol", "TCP"))
        .each("env[].valueFrom.fieldRef", field_reference)
        .each("resources", requirements)
        .each("lifecycle.postStart.httpGet", http_get)
        .each("lifecycle.preStop.httpGet", http_get);
    for name in PROBES {
        container.each(name, probe);
    }
}

fn probe(probe: &mut Value) {
    probe
        .fill_zero("timeoutSeconds", 1)
        .fill_zero("periodSeconds", 10)
        .fill_zero("successThreshold", 1)
        .fill_zero("failureThreshold", 3)
        .each("httpGet", http_get)
        .each("grpc", |grpc| _ = grpc.fill("service", ""));
}

fn http_get(action: &mut Value) {
    action.fill_zero("path", "/").fill_zero("scheme", "HTTP");
}

fn field_reference(reference: &mut Value) {
    reference.fill_zero("apiVersion", "v1");
}

fn requirements(resources: &mut Value) {
    resources.each("limits", round_up).each("requests", round_up);
}

/// Nothing is counted in less than thousandths.
pub(crate) fn round_up(amounts: &mut Value) {
    for amount in amounts.as_object_mut().into_iter().flat_map(|amounts| amounts.values_mut()) {
        // In canonical form, only these suffixes and a negative exponent can be that fine.
        if amount.text("").contains(['n', 'u', 'e']) {
            *amount = Quantity::of(amount).round_up_to_milli().to_string().into();
        }
    }
}

pub(crate) fn volume(volume: &mut Value) {
    if members(volume).all(|(field, _)| field == "name") {
        volume.set("emptyDir", json!({}));
    }
    for source in ["secret", "configMap", "downwardAPI", "projected"] {
        volume.each(source, |source| _ = source.fill("defaultMode", FILE_MODE));
    }
    volume
        .each("downwardAPI.items[].fieldRef", field_reference)
        .each("projected.sources[].downwardAPI.items[].fieldRef", field_reference)
        .each("projected.sources[].serviceAccountToken", |token| _ = token.fill("expirationSeconds", 3600))
        .each("hostPath", |path| _ = path.fill("type", ""))
        .each("iscsi", |iscsi| _ = iscsi.fill_zero("iscsiInterface", "default"))
        .each("rbd", |rbd| {
            rbd.fill_zero("pool", "rbd").fill_zero("user", "admin").fill_zero("keyring", "/etc/ceph/keyring");
        })
        .each("azureDisk", |disk| {
            disk.fill("cachingMode", "ReadWrite").fill("kind", "Shared").fill("fsType", "ext4").fill("readOnly", false);
        })
        .each("scaleIO", |disk| _ = disk.fill_zero("storageMode", "ThinProvisioned").fill_zero("fsType", "xfs"))
        .each("ephemeral.volumeClaimTemplate.spec", claim::default_spec);
}
