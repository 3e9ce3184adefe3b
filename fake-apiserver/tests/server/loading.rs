use std::time::{Duration, UNIX_EPOCH};

use super::*;

#[test]
fn definitions_and_namespaces_are_there_before_the_objects_that_need_them() {
    let server = Server::start();
    let widget =
        json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w", "namespace": "team"}});
    server
        .load(&json!({"apiVersion": "v1", "kind": "List", "items": [widget, widget_definition()]}).to_string())
        .unwrap();
    assert_eq!(get(&server, "/apis/example.com/v1/namespaces/team/widgets/w").0, 200);
}

#[test]
fn a_refused_manifest_names_its_line_and_loads_nothing() {
    let server = Server::start();
    let manifests = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: b}\ndate: {}\n";
    let message = server.load(manifests).unwrap_err().to_string();
    assert!(message.starts_with("line 5: ") && message.ends_with("unknown field \"date\""), "{message}");
    assert_eq!(get(&server, CONFIG_MAPS).1["items"], json!([]));
}

#[test]
fn a_fixed_clock_and_seed_make_runs_alike() {
    let run = |seed| {
        let server = Server::builder().clock(UNIX_EPOCH + Duration::from_secs(86_400)).seed(seed).start().unwrap();
        send(&server, "POST", CONFIG_MAPS, json!({"metadata": {"generateName": "a-"}})).1
    };
    assert_eq!(run(1), run(1));
    assert_ne!(run(1)["metadata"]["uid"], run(2)["metadata"]["uid"]);
    assert_eq!(run(1)["metadata"]["creationTimestamp"], "1970-01-02T00:00:00Z");
}
