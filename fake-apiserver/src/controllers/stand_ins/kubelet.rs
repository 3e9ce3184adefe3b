//! A scheduler and a kubelet that take no time and run nothing.

use crate::controllers::prelude::*;
use crate::controllers::workloads::daemon_set;
use crate::registry::DeleteOptions;

const MANAGER: &str = "kubelet";
const NODE: &str = "fake-node";
const NODE_ADDRESS: &str = "192.0.2.1";

/// The annotation by which a Pod says how far it gets: `Pending`, `Running`, `Succeeded` or `Failed`.
const PHASE: &str = "fake-apiserver/phase";

pub(in crate::controllers) fn register_node(api: &mut Api) -> Result<(), Status> {
    let (mut api, labels) = (
        api.by(MANAGER),
        json!({"kubernetes.io/hostname": NODE, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"}),
    );
    let node = api.create(api::NODES, json!({"metadata": {"name": NODE, "labels": labels}}))?;
    api.edit(&node, None, |body| _ = body.remove_at("spec.taints"))?;
    let (now, version) = (api.now(), format!("v{}.0", api.release()));
    let ready = json!({
        "type": "Ready", "status": "True", "reason": "KubeletReady", "message": "kubelet is posting ready status",
        "lastHeartbeatTime": now, "lastTransitionTime": now,
    });
    let addresses = json!([{"type": "InternalIP", "address": NODE_ADDRESS}, {"type": "Hostname", "address": NODE}]);
    let info = json!({"kubeletVersion": version, "operatingSystem": "linux", "architecture": "amd64"});
    api.set(&node, "status", json!({"conditions": [ready], "addresses": addresses, "nodeInfo": info}))
}

/// Takes a Pod one step on. One that has started is left as it is, so that a test can give it any status.
pub(in crate::controllers) fn sync(api: &mut Api, pod: &Object) -> Result<(), Status> {
    let next = match (pod.body.text("status.phase"), destiny(pod)) {
        _ if pod.is_deleting() => return stop(api, pod),
        _ if pod.body.has("spec.schedulingGates") => return Ok(()),
        ("Pending", _) if !pod.body.has("spec.nodeName") => return schedule(api, pod),
        ("Pending", "Running" | "Succeeded" | "Failed") => "Running",
        ("Running", end @ ("Succeeded" | "Failed")) if pod.body.text("spec.restartPolicy") != "Always" => end,
        _ => return Ok(()),
    };
    let status = status(pod, next, &api.now());
    api.by(MANAGER).set(pod, "status", status)
}

fn destiny(pod: &Object) -> &str {
    let is_a_jobs = index::controller(pod).is_some_and(|owner| owner["kind"] == "Job");
    pod.body.annotation(PHASE).unwrap_or(if is_a_jobs { "Succeeded" } else { "Running" })
}

fn stop(api: &mut Api, pod: &Object) -> Result<(), Status> {
    if pod.body.int("metadata.deletionGracePeriodSeconds") == Some(0) {
        return Ok(());
    }
    api.delete_with(pod, &DeleteOptions { grace_period: Some(0), ..DeleteOptions::default() })
}

/// Any node will do if none fits, because a test's manifests are written for some other cluster's nodes.
fn schedule(api: &mut Api, pod: &Object) -> Result<(), Status> {
    let nodes = || api.list(api::NODES, "");
    let fitting = || nodes().find(|node| daemon_set::fits(&pod.body["spec"], node)).or_else(|| nodes().next());
    let node = daemon_set::node_of(pod).or_else(|| fitting().map(|node| node.name()));
    let node = node.ok_or_else(|| Status::bad_request("there is no node"))?.to_owned();
    api.registry.bind(&api.target(pod)?, &node)
}

fn status(pod: &Object, phase: &str, now: &str) -> Value {
    let (mut status, runs) = (pod.body["status"].clone(), phase == "Running");
    let address = super::address([10, 128, 0, 0], 23, pod);
    status.set("phase", phase).fill("startTime", now);
    if !status.has("podIP") {
        status.set("podIP", address.as_str()).set("podIPs", json!([{"ip": address}]));
        status.set("hostIP", NODE_ADDRESS).set("hostIPs", json!([{"ip": NODE_ADDRESS}]));
    }
    let started = status.text("startTime").to_owned();

    let kinds = [("Initialized", true), ("Ready", runs), ("ContainersReady", runs), ("PodScheduled", true)];
    let mut conditions = status.list("conditions").to_vec();
    conditions.retain(|condition| kinds.iter().all(|(kind, _)| condition["type"] != *kind));
    conditions.extend(kinds.map(|(kind, holds)| match holds {
        true => json!({"type": kind, "status": "True", "lastTransitionTime": started}),
        false => json!({"type": kind, "status": "False", "lastTransitionTime": now, "reason": if phase == "Failed" { "PodFailed" } else { "PodCompleted" }}),
    }));
    status.set("conditions", conditions);

    for (containers, statuses) in [("initContainers", "initContainerStatuses"), ("containers", "containerStatuses")] {
        let describe = |container: &Value| {
            let is_init = containers == "initContainers";
            let running = runs && (!is_init || container["restartPolicy"] == "Always");
            let (code, reason) = if phase == "Failed" && !is_init { (1, "Error") } else { (0, "Completed") };
            let state = match running {
                true => json!({"running": {"startedAt": started}}),
                false => {
                    json!({"terminated": {"exitCode": code, "reason": reason, "startedAt": started, "finishedAt": now}})
                }
            };
            json!({
                "name": container["name"], "image": container["image"], "state": state, "ready": runs || is_init,
                "started": running, "containerID": format!("fake://{}-{}", uid(pod), container.text("name")),
            })
        };
        status.set(statuses, pod.body["spec"].list(containers).iter().map(describe).collect::<Vec<_>>());
    }
    status
}
