//! The server as its users see it, in one test binary.

mod concurrency;
mod definitions;
#[cfg(target_os = "linux")]
mod footprint;
mod identity;
mod limits;
mod loading;
mod socket;
mod versions;
mod watch;
mod webhooks;

use fake_apiserver::Server;
use serde_json::{Value, json};

const CONFIG_MAPS: &str = "/api/v1/namespaces/default/configmaps";
const WIDGETS: &str = "/apis/example.com/v1/namespaces/default/widgets";

fn send_raw(server: &Server, method: &str, path: &str, media_type: &str, body: String) -> (u16, Vec<u8>) {
    let request =
        http::Request::builder().method(method).uri(path).header("content-type", format!("application/{media_type}"));
    let response = server.request(request.body(body).unwrap());
    (response.status().as_u16(), response.into_body().into_bytes().to_vec())
}

/// A `PATCH` is a merge patch.
fn send(server: &Server, method: &str, path: &str, body: Value) -> (u16, Value) {
    let media_type = if method == "PATCH" { "merge-patch+json" } else { "json" };
    let (code, answer) =
        send_raw(server, method, path, media_type, if body.is_null() { String::new() } else { body.to_string() });
    (code, serde_json::from_slice(&answer).unwrap())
}

fn with_widgets() -> Server {
    let server = Server::start();
    server.load(&widget_definition().to_string()).unwrap();
    server
}

fn get(server: &Server, path: &str) -> (u16, Value) {
    send(server, "GET", path, Value::Null)
}

fn create_config_map(server: &Server, name: &str) -> Value {
    let (code, created) = send(server, "POST", CONFIG_MAPS, json!({"metadata": {"name": name}}));
    assert_eq!(code, 201, "{created}");
    created
}

fn revision(object: &Value) -> u64 {
    object["metadata"]["resourceVersion"].as_str().unwrap().parse().unwrap()
}

/// A definition of widgets that take anything, in `v1` (stored) and `v2`.
fn widget_definition() -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let version = |name: &str| json!({"name": name, "served": true, "storage": name == "v1", "schema": schema});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.example.com"},
        "spec": {
            "group": "example.com", "scope": "Namespaced", "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [version("v1"), version("v2")],
        },
    })
}
