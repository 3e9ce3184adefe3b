//! The objects that a fresh server holds.

use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::discovery::{api_version, path_of};
use crate::server::Server;
use crate::table::Table;
use crate::{Result, items, text};

/// Their objects hold certificates, dates, addresses or host names.
const VARYING: [&str; 7] =
    ["componentstatuses", "configmaps", "endpoints", "endpointslices", "events", "leases", "secrets"];

/// The port that the `kubernetes` Service targets, in place of whichever one this server was given.
const SECURE_PORT: u16 = 6443;

/// The objects by `GROUP/PLURAL`, once the server has stopped adding to them. Every time in them becomes `time`.
pub(crate) fn initial(server: &Server, resources: &[Value], time: &str) -> Result<Table> {
    let mut last = Table::new();
    for _ in 0..20 {
        let objects = list(server, resources, time)?;
        if objects == last {
            return Ok(objects);
        }
        last = objects;
        sleep(Duration::from_secs(2));
    }
    Err("the server's objects keep changing: it has to be fresh, and otherwise unused".into())
}

fn list(server: &Server, resources: &[Value], time: &str) -> Result<Table> {
    let mut table = Table::new();
    for resource in resources {
        let [group, version, plural] = ["group", "version", "plural"].map(|name| text(&resource[name]));
        let stored = resource["storage"] == json!([group, version]);
        if !stored || VARYING.contains(&plural) || !items(&resource["verbs"]).contains(&json!("list")) {
            continue;
        }
        let api_version = api_version(group, version);
        let mut objects = items(&server.get(&format!("{}/{plural}", path_of(&api_version)))?["items"]).to_vec();
        for object in &mut objects {
            object["apiVersion"] = json!(api_version);
            object["kind"] = resource["kind"].clone();
            steady(object, time);
        }
        if !objects.is_empty() {
            table.insert(format!("{group}/{plural}"), objects.into());
        }
    }
    Ok(table)
}

/// Takes out what differs from one start to the next.
fn steady(object: &mut Value, time: &str) {
    if let Some(metadata) = object["metadata"].as_object_mut() {
        metadata
            .retain(|name, _| !matches!(name.as_str(), "uid" | "resourceVersion" | "creationTimestamp" | "selfLink"));
    }
    if let Some(Value::Array(managers)) = object.pointer_mut("/metadata/managedFields") {
        managers.iter_mut().for_each(|manager| manager["time"] = json!(time));
        managers.sort_by_key(|entry| ["operation", "manager", "subresource"].map(|key| text(&entry[key]).to_owned()));
    }
    if let Some(Value::Array(conditions)) = object.pointer_mut("/status/conditions") {
        conditions.iter_mut().for_each(|condition| condition["lastTransitionTime"] = json!(time));
    }
    if let Some(port) = object.pointer_mut("/spec/ports/0/targetPort") {
        *port = json!(SECURE_PORT);
    }
}
