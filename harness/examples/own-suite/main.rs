//! Your own scenarios and your own tool as `cargo test` cases. In your package this is a file under `tests/`, with
//! `harness = false`.

use std::io;
use std::process::ExitCode;

use reapply::{Outcome, Suite, Task, Tool, ToolError};

/// Applies ConfigMaps server-side, and takes over any field that is in its way.
struct Forceful;

impl Tool for Forceful {
    fn name(&self) -> &str {
        "forceful"
    }

    fn apply(&self, task: &Task) -> Result<Outcome, ToolError> {
        for object in task.objects() {
            let Some(name) = object["metadata"]["name"].as_str().filter(|_| object["kind"] == "ConfigMap") else {
                return Err(ToolError::Unsupported("it applies ConfigMaps alone".to_owned()));
            };
            let url =
                format!("/api/v1/namespaces/{}/configmaps/{name}?fieldManager=forceful&force=true", task.namespace());
            let request = http::Request::patch(url).header("content-type", "application/apply-patch+yaml");
            let response = task.request(request.body(object.to_string().into()).map_err(io::Error::other)?)?;
            if !response.status().is_success() {
                return Ok(Outcome::failed(String::from_utf8_lossy(response.body())));
            }
        }
        Ok(Outcome::succeeded())
    }
}

fn main() -> ExitCode {
    Suite::folder("examples/own-suite/scenarios")
        .tool(Forceful)
        .tool_named("client-side")
        .baseline("examples/own-suite/baseline.json")
        .main()
}
