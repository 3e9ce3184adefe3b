//! Plays the stories that `dev/scripts/record-controllers` played on a real controller manager, and compares every object.

use std::collections::{BTreeMap, BTreeSet};

use http::Request;
use itertools::Itertools;
use regex::Regex;

use crate::Server;
use crate::controllers::prelude::*;

const NAMESPACED: [&str; 13] = [
    "api/v1/*/pods",
    "api/v1/*/configmaps",
    "api/v1/*/serviceaccounts",
    "api/v1/*/replicationcontrollers",
    "api/v1/*/persistentvolumeclaims",
    "apis/apps/v1/*/deployments",
    "apis/apps/v1/*/replicasets",
    "apis/apps/v1/*/statefulsets",
    "apis/apps/v1/*/daemonsets",
    "apis/apps/v1/*/controllerrevisions",
    "apis/batch/v1/*/jobs",
    "api/v1/*/resourcequotas",
    "apis/policy/v1/*/poddisruptionbudgets",
];

macro_rules! stories {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            play(stringify!($name), include_str!(concat!("../recorded/", stringify!($name), ".jsonl")));
        }
    )*};
}

stories!(daemon, deployment, garbage, job, limits, namespace, replicas, roles, stateful, stuck);

fn play(story: &str, recording: &str) {
    let server = Server::builder().kubernetes("1.34").controllers(true).start().unwrap();
    let (mut real, mut ours) = (BTreeMap::new(), Vec::<Value>::new());
    let (mut real_hashes, mut our_hashes) = (Vec::new(), Vec::new());
    for (number, line) in (1..).zip(recording.lines()) {
        let step: Value = serde_json::from_str(line).unwrap();
        let body = ours.iter().fold(step["body"].to_string(), |body, each| {
            body.replace(&format!("\"uid-of-{}\"", each.text("metadata.name")), &each.at("metadata.uid").to_string())
        });
        let media_type = if step["method"] == "PATCH" { "application/merge-patch+json" } else { "application/json" };
        let request = Request::builder().method(step.text("method")).uri(step.text("path"));
        let response = server
            .request(request.header("content-type", media_type).header("user-agent", "story").body(body).unwrap());
        assert!(response.status().is_success(), "line {number}: {response:?}");

        real.retain(|uid: &String, _| !step.list("gone").contains(&uid.as_str().into()));
        real.extend(step.list("changed").iter().map(|each| (each.text("metadata.uid").to_owned(), each.clone())));
        ours = objects(&server, story);
        let (wanted, found) = (facts(real.values(), &mut real_hashes), facts(&ours, &mut our_hashes));
        let only = |left: &BTreeSet<String>, right| left.difference(right).cloned().join("\n");
        assert!(
            wanted == found,
            "line {number}\nreal alone:\n{}\nours alone:\n{}",
            only(&wanted, &found),
            only(&found, &wanted)
        );
    }
}

fn objects(server: &Server, story: &str) -> Vec<Value> {
    let namespaced = NAMESPACED.map(|path| format!("/{}", path.replace('*', &format!("namespaces/{story}"))));
    let labelled = ["api/v1/namespaces", "apis/rbac.authorization.k8s.io/v1/clusterroles"];
    let labelled = labelled.map(|path| format!("/{path}?labelSelector=story={story}"));
    let items = |path: &String| {
        let mut list = server.read(path).unwrap();
        let kind = list.text("kind").trim_end_matches("List").to_owned();
        list.each("items[]", |item| _ = item.set("kind", kind.as_str())).list("items").to_vec()
    };
    namespaced.iter().chain(&labelled).flat_map(items).collect()
}

/// A line for each field of each object, with what is random or depends on timing masked.
///
/// Hashes are numbered as they first appear, so two objects share one here just if they do on the real server.
fn facts<'a>(objects: impl IntoIterator<Item = &'a Value>, hashes: &mut Vec<String>) -> BTreeSet<String> {
    let objects: Vec<_> = objects.into_iter().collect();
    for object in objects.iter().filter(|object| ["ReplicaSet", "ControllerRevision"].contains(&object.text("kind"))) {
        let hash = object.text("metadata.name").strip_prefix("web-");
        hashes.extend(hash.filter(|hash| !hashes.iter().any(|known| known == hash)).map(str::to_owned));
    }
    let varying = Regex::new(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9]{4}-[0-9-]{5}T[0-9:]{8}Z").unwrap();
    let mut masked: Vec<Value> = Vec::new();
    for object in objects {
        let text = varying.replace_all(&steady(object.clone()).to_string(), "*").into_owned();
        let text = hashes.iter().enumerate().fold(text, |text, (index, hash)| text.replace(hash, &format!("#{index}")));
        masked.push(serde_json::from_str(&text).unwrap());
    }
    masked.sort_by_key(Value::to_string);
    let (mut lines, mut seen) = (BTreeSet::new(), BTreeMap::<_, usize>::new());
    for object in &masked {
        let name = format!("{}/{}", object.text("kind"), object.text("metadata.name"));
        let twins = *seen.entry(name.clone()).and_modify(|twins| *twins += 1).or_default();
        flatten(format!("{name}({twins}) "), object, &mut lines);
    }
    lines
}

fn steady(mut object: Value) -> Value {
    let (name, prefix) = (object.text("metadata.name"), object.text("metadata.generateName").to_owned());
    if !prefix.is_empty() && name.len() == prefix.len() + 5 {
        object.set("metadata.name", prefix);
    }
    object.remove_at("metadata.resourceVersion");
    if object["kind"] == "Pod" {
        // The recording's kubelet is a stand-in too.
        let phase = object.at("status.phase").clone();
        object.set("status", phase).each("metadata.managedFields[]", |entry| {
            if entry["manager"] == "kubelet" {
                entry.remove_at("fieldsV1");
            }
        });
    }
    // The real order of these lists depends on which controller came first.
    for (list, keys) in [("status.conditions", ["type"; 2]), ("metadata.managedFields", ["manager", "subresource"])] {
        object.list_mut(list).sort_by_key(|item| keys.map(|key| item.text(key).to_owned()));
    }
    object
}

fn flatten(path: String, value: &Value, lines: &mut BTreeSet<String>) {
    match value {
        Value::Object(members) if !members.is_empty() => {
            members.iter().for_each(|(key, value)| flatten(format!("{path}.{key}"), value, lines))
        }
        Value::Array(items) if !items.is_empty() => {
            items.iter().enumerate().for_each(|(index, item)| flatten(format!("{path}[{index}]"), item, lines))
        }
        leaf => _ = lines.insert(format!("{path} = {leaf}")),
    }
}
