//! Waits for what a real server does in the background, and the fake does at once.

use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use super::client::Client;
use crate::exchange::Patch;
use crate::{Error, Request};

/// Returns once the definition at `path` is served as it was last written.
pub(super) fn definition(client: &Client, path: &str, is_new: bool) -> Result<(), Error> {
    for _ in 0..if is_new { 200 } else { 0 } {
        sleep(Duration::from_millis(50));
        let definition = client.send(&Request::get(path))?.body;
        let conditions = definition["status"]["conditions"].as_array().cloned().unwrap_or_default();
        if let Some(index) = conditions.iter().position(|it| it["type"] == "Established" && it["status"] == "True") {
            // The server holds each create for two seconds while its definition is under five seconds old.
            let time = format!("/status/conditions/{index}/lastTransitionTime");
            let backdate = json!([{"op": "replace", "path": time, "value": "2019-01-01T00:00:00Z"}]);
            client.send(&Request::patch(
                Patch::Json,
                format!("{path}/status?fieldManager=kube-apiserver"),
                backdate,
            ))?;
            break;
        }
    }
    // Nothing shows when the handler has seen a change.
    sleep(Duration::from_millis(if is_new { 150 } else { 400 }));
    Ok(())
}
