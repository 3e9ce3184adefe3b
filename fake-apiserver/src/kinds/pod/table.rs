//! A Pod's row in `kubectl get`.

use serde_json::Value;

use super::is_sidecar;
use crate::rules::table::{age, column, name_column, wide};
use crate::rules::{Column, Edit};
use crate::schema::Release;

pub(super) fn columns(release: Release) -> Vec<Column> {
    let restarts = column("Restarts", if release.since(22) { "string" } else { "integer" });
    let shown =
        [name_column(), column("Ready", "string"), column("Status", "string"), restarts, column("Age", "string")];
    shown
        .into_iter()
        .chain(["IP", "Node", "Nominated Node", "Readiness Gates"].map(|name| wide(name, "string")))
        .collect()
}

pub(super) fn cells(pod: &Value, release: Release, now: i64) -> Vec<Value> {
    let summary = Summary::of(pod, release);
    let sidecars = pod.list("spec.initContainers").iter().filter(|container| is_sidecar(container)).count();
    let count: i64 = summary.counted.iter().filter_map(|status| status.int("restartCount")).sum();
    let last = summary.counted.iter().filter_map(|status| status.at("lastState.terminated.finishedAt").as_str()).max();
    let restarts = match last {
        _ if release.before(22) => count.into(),
        Some(last) if count != 0 => format!("{count} ({} ago)", age(last, now)).into(),
        _ => count.to_string().into(),
    };
    let or_none = |path| Some(pod.text(path)).filter(|text| !text.is_empty()).unwrap_or("<none>").into();
    let gates = pod.list("spec.readinessGates");
    let open = gates.iter().filter(|gate| holds(pod, gate.text("conditionType"))).count();
    vec![
        pod.text("metadata.name").into(),
        format!("{}/{}", summary.ready, pod.list("spec.containers").len() + sidecars).into(),
        summary.status.into(),
        restarts,
        age(pod.text("metadata.creationTimestamp"), now).into(),
        or_none("status.podIP"),
        or_none("spec.nodeName"),
        or_none("status.nominatedNodeName"),
        if gates.is_empty() { "<none>".into() } else { format!("{open}/{}", gates.len()).into() },
    ]
}

fn holds(pod: &Value, condition: &str) -> bool {
    pod.list("status.conditions").iter().any(|held| held["type"] == condition && held["status"] == "True")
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
        let is_gated = pod
            .list("status.conditions")
            .iter()
            .any(|held| held["type"] == "PodScheduled" && held["reason"] == "SchedulingGated");
        let phase = pod.text("status.phase");
        let status = if is_gated { "SchedulingGated" } else { pod.at("status.reason").as_str().unwrap_or(phase) };
        let mut summary = Self { status: status.to_owned(), ready: 0, counted: Vec::new() };
        let is_sidecar = |status: &Value| {
            pod.list("spec.initContainers").iter().any(|init| init["name"] == status["name"] && is_sidecar(init))
        };
        if !summary.initialise(pod, is_sidecar) || (release.since(28) && holds(pod, "Initialized")) {
            summary.counted.retain(|status| is_sidecar(status));
            summary.run(pod);
        }
        if pod.has("metadata.deletionTimestamp") && pod.text("status.reason") == "NodeLost" {
            summary.status = "Unknown".to_owned();
        } else if pod.has("metadata.deletionTimestamp")
            && (release.before(30) || !matches!(phase, "Failed" | "Succeeded"))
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
            self.status = if holds(pod, "Ready") { "Running" } else { "NotReady" }.to_owned();
        }
    }
}
