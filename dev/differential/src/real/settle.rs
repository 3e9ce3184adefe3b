//! Waits for what a real server does in the background, and the fake does at once.

use std::thread::sleep;
use std::time::Duration;

use reapply_model::value::{Value, json};

use super::client::Client;
use crate::exchange::Patch;
use crate::{Answer, Error, Request};

/// How the name of a generated definition's printer column starts. Each write gives it a new ending.
pub(crate) const REVISION: &str = "Revision";

const POLL: Duration = Duration::from_millis(50);
const MAX_POLLS: usize = 600;

/// Returns once the definition at `path` is served as it is in the answer to a write.
pub(super) fn definition(client: &Client, path: &str, written: &Answer) -> Result<(), Error> {
    if written.code == 201 {
        established(client, path)?;
    }
    let spec = &written.body["spec"];
    let holders = [spec, &spec["versions"][0]];
    let column = holders.iter().find_map(|holder| holder["additionalPrinterColumns"][0]["name"].as_str());
    match column.filter(|name| name.starts_with(REVISION)) {
        Some(column) => shows_column(client, spec, column),
        None => {
            // Nothing else shows when the server has taken up a change, or has begun a deletion.
            sleep(Duration::from_secs(2));
            Ok(())
        }
    }
}

fn shows_column(client: &Client, spec: &Value, column: &str) -> Result<(), Error> {
    let text = |pointer| spec.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
    let scope = if spec["scope"] == "Namespaced" { "/namespaces/default" } else { "" };
    let [group, version, plural] = ["/group", "/versions/0/name", "/names/plural"].map(text);
    let list = Request::get(format!("/apis/{group}/{version}{scope}/{plural}?fieldSelector=metadata.name%3Dnone"));
    for _ in 0..MAX_POLLS {
        sleep(POLL);
        let table = client.send_accepting(&list, "application/json;as=Table;g=meta.k8s.io;v=v1beta1")?.body;
        if table["columnDefinitions"][1]["name"] == column {
            return Ok(());
        }
    }
    Err(Error::Unusable(format!("the real server never served {plural}.{group} as it was written")))
}

fn established(client: &Client, path: &str) -> Result<(), Error> {
    for _ in 0..MAX_POLLS {
        sleep(POLL);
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
    Ok(())
}

/// Admission reads from caches, and nothing shows when they have caught up with a write. Policies are reloaded each second.
pub(super) fn admission(written: &Request, is_to_own_namespace: bool) {
    match written.target()[..] {
        ["validatingadmissionpolicybindings"] => sleep(Duration::from_secs(4)),
        ["resourcequotas", _, "status"] => sleep(6 * POLL),
        _ if is_to_own_namespace => sleep(6 * POLL),
        _ => {}
    }
}
