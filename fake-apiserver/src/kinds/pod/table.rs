//! A Pod's row in `kubectl get`.

use super::is_sidecar;
use crate::kinds::prelude::*;
use crate::rules::table::age;

pub(super) const COLUMNS: &[Column] = &[
    NAME,
    column("Ready", Cell::Versioned(ready)),
    column("Status", Cell::Versioned(|pod, api, _| Summary::of(pod, api.release).status.into())),
    column("Restarts", Cell::Versioned(restarts)).since(Feature::LastRestartColumn),
    column("Restarts", Cell::Versioned(restarts)).of("integer").before(Feature::LastRestartColumn),
    AGE,
    column("IP", Cell::Or("status.podIP", NONE)).wide(),
    column("Node", Cell::Or("spec.nodeName", NONE)).wide(),
    column("Nominated Node", Cell::Or("status.nominatedNodeName", NONE)).wide(),
    column("Readiness Gates", Cell::From(readiness_gates)).wide(),
];

fn ready(pod: &Value, api: Api, _: i64) -> Value {
    let sidecars = pod.list("spec.initContainers").iter().filter(|container| is_sidecar(container)).count();
    format!("{}/{}", Summary::of(pod, api.release).ready, pod.list("spec.containers").len() + sidecars).into()
}

fn restarts(pod: &Value, api: Api, now: i64) -> Value {
    let counted = Summary::of(pod, api.release).counted;
    let count: i64 = counted.iter().filter_map(|status| status.int("restartCount")).sum();
    match counted.iter().filter_map(|status| status.at("lastState.terminated.finishedAt").as_str()).max() {
        _ if api.release.lacks(Feature::LastRestartColumn) => count.into(),
        Some(last) if count != 0 => format!("{count} ({} ago)", age(last, now)).into(),
        _ => count.to_string().into(),
    }
}

fn readiness_gates(pod: &Value) -> String {
    let gates = pod.list("spec.readinessGates");
    let open = gates.iter().filter(|gate| pod.holds(gate.text("conditionType"))).count();
    if gates.is_empty() { NONE.to_owned() } else { format!("{open}/{}", gates.len()) }
}

/// Why a container is not running, if it says.
fn trouble(status: &Value) -> Option<String> {
    let ended = status.at("state.terminated");
    let reason = status.at("state.waiting.reason").as_str().or(ended["reason"].as_str()).map(str::to_owned);
    let signal = || ended.int("signal").map(|signal| format!("Signal:{signal}"));
    reason.or_else(signal).or_else(|| ended.int("exitCode").map(|code| format!("ExitCode:{code}")))
}

struct Summary<'a> {
    status: String,
    ready: usize,
    /// The containers whose restarts are shown.
    counted: Vec<&'a Value>,
}

impl<'a> Summary<'a> {
    fn of(pod: &'a Value, release: Release) -> Self {
        let mut conditions = pod.list("status.conditions").iter();
        let is_gated = conditions.any(|held| held["type"] == "PodScheduled" && held["reason"] == "SchedulingGated");
        let phase = pod.text("status.phase");
        let status = if is_gated { "SchedulingGated" } else { pod.at("status.reason").as_str().unwrap_or(phase) };
        let mut summary = Self { status: status.to_owned(), ready: 0, counted: Vec::new() };
        let is_sidecar = |status: &Value| {
            pod.list("spec.initContainers").iter().any(|init| init["name"] == status["name"] && is_sidecar(init))
        };
        if !summary.initialise(pod, is_sidecar)
            || (release.has(Feature::SidecarContainerRules) && pod.holds("Initialized"))
        {
            summary.counted.retain(|status| is_sidecar(status));
            summary.run(pod);
        }
        if pod.has("metadata.deletionTimestamp") && pod.text("status.reason") == "NodeLost" {
            summary.status = "Unknown".to_owned();
        } else if pod.has("metadata.deletionTimestamp")
            && (release.lacks(Feature::EndedPodsKeepStatus) || !matches!(phase, "Failed" | "Succeeded"))
        {
            summary.status = "Terminating".to_owned();
        }
        summary
    }

    /// Goes through the init containers, and says whether one of them holds the Pod up.
    fn initialise(&mut self, pod: &'a Value, is_sidecar: impl Fn(&Value) -> bool) -> bool {
        for (done, status) in pod.list("status.initContainerStatuses").iter().enumerate() {
            self.counted.push(status);
            if status.int("state.terminated.exitCode") == Some(0) {
                continue;
            } else if is_sidecar(status) && status.flag("started") {
                self.ready += usize::from(status.flag("ready"));
                continue;
            }
            let progress = || format!("{done}/{}", pod.list("spec.initContainers").len());
            self.status =
                format!("Init:{}", trouble(status).filter(|why| why != "PodInitializing").unwrap_or_else(progress));
            return true;
        }
        false
    }

    fn run(&mut self, pod: &'a Value) {
        let statuses = pod.list("status.containerStatuses");
        self.counted.extend(statuses);
        let is_ready =
            |status: &&Value| trouble(status).is_none() && status.flag("ready") && status.has("state.running");
        let ready = statuses.iter().filter(is_ready).count();
        self.ready += ready;
        if let Some(first) = statuses.iter().find_map(trouble) {
            self.status = first;
        }
        if self.status == "Completed" && ready > 0 {
            self.status = if pod.holds("Ready") { "Running" } else { "NotReady" }.to_owned();
        }
    }
}
