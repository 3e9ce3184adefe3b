//! What `--server` deletes, and what it leaves. A fake that listens on loopback stands in for the real server, and the
//! test itself writes for a program that is the tool, or for someone else.

use std::process::Stdio;

use fake_apiserver::Server;
use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::{Sandbox, WIDGET, eventually};
use crate::server::items;

const CONFIG_MAPS: &str = "/api/v1/namespaces/default/configmaps";
const GENERATED: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: tmp-, namespace: default}}";
/// It waits for the test, prints what the test tells it to, and succeeds.
const WAITS: &str = "touch \"$OUT/began\"; until test -e \"$OUT/said\"; do sleep .02; done; cat \"$OUT/said\"";

fn config_map(name: &str) -> String {
    format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}, namespace: default}}}}")
}

fn names(server: &Server, path: &str) -> Vec<String> {
    let name = |item: &serde_json::Value| item["metadata"]["name"].as_str().unwrap().to_owned();
    items(server, path).as_array().unwrap().iter().map(name).collect()
}

/// Runs `steps`, and does `meanwhile` while the tool is at work. What that gives, the tool prints before it ends.
fn run(sandbox: &Sandbox, steps: &str, meanwhile: impl FnOnce(Pid) -> Option<&'static str>) -> (Option<i32>, String) {
    sandbox.write("case.yaml", format!("steps: [{steps}]"));
    let mut run = sandbox.command("run case.yaml --tool tool.yaml --server k");
    let run = run.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    eventually(|| sandbox.path("began").exists());
    if let Some(said) = meanwhile(Pid::from_child(&run)) {
        std::fs::rename(sandbox.write("saying", said).path("saying"), sandbox.path("said")).unwrap();
    }
    let output = run.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn generated_names_are_deleted_one_by_one_and_by_uid_even_after_a_failed_step() {
    let (sandbox, server, _listener) = Sandbox::with_server();
    server.load(&config_map("tmp-theirs")).unwrap();
    let steps = format!("steps: [{{create: [{GENERATED}, {GENERATED}]}}, {{apply: settings.yaml, expect: changed}}]");
    sandbox.write("case.yaml", steps).reapply("run case.yaml --server k").exits(1);
    assert_eq!(names(&server, CONFIG_MAPS), ["tmp-theirs"]);
    for delete in server.requests().iter().filter(|request| request.method == "DELETE") {
        assert!(!delete.path.ends_with('/') && String::from_utf8_lossy(&delete.body).contains("\"uid\""), "{delete:?}");
    }
}

#[test]
fn a_delete_step_cannot_reach_a_collection_or_a_namespace() {
    let (sandbox, server, _listener) = Sandbox::with_server();
    server.clear_requests();
    for (target, cause) in [(GENERATED, "only a `generateName`"), ("{object: cm/.., namespace: default}", "not sent")] {
        sandbox.write("case.yaml", format!("steps: [{{delete: {target}, expect: succeeded}}]"));
        sandbox.reapply("run case.yaml --server k").exits(2).says(cause);
    }
    assert!(server.requests().iter().all(|request| request.method != "DELETE" || request.path.contains("/reapply-")));
}

#[test]
fn an_interrupt_or_a_time_out_leaves_nothing_of_the_run_and_all_of_the_others() {
    for (signal, status) in [(Some(Signal::INT), 130), (Some(Signal::TERM), 143), (None, 1)] {
        let (sandbox, server, _listener) = Sandbox::with_server();
        let namespaces = names(&server, "/api/v1/namespaces");
        sandbox.tool(WAITS, if signal.is_some() { "" } else { "timeout: 3s" });
        let steps = format!("{{create: {GENERATED}}}, {{apply: {}, expect: created}}", config_map("ours"));
        let (code, _) = run(&sandbox, &steps, |run| {
            server.load(&format!("{}\n---\n{}", config_map("ours"), config_map("tmp-theirs"))).unwrap();
            signal.into_iter().for_each(|signal| kill_process(run, signal).unwrap());
            None
        });
        assert_eq!((code, names(&server, CONFIG_MAPS)), (Some(status), vec!["tmp-theirs".to_owned()]));
        assert_eq!(names(&server, "/api/v1/namespaces"), namespaces);
    }
}

#[test]
fn a_namesake_that_someone_else_creates_later_is_left() {
    let (sandbox, server, _listener) = Sandbox::with_server();
    let (deleted, replaced) = (config_map("deleted"), config_map("replaced"));
    let steps = format!("{{create: [{deleted}, {replaced}]}}, {{delete: {deleted}}}, {{apply: [], expect: succeeded}}");
    let (code, _) = run(sandbox.tool(WAITS, ""), &steps, |_| {
        server.request(http::Request::delete(format!("{CONFIG_MAPS}/replaced")).body("").unwrap());
        server.load(&format!("{deleted}\n---\n{replaced}")).unwrap();
        Some("")
    });
    assert_eq!((code, names(&server, CONFIG_MAPS)), (Some(0), vec!["deleted".to_owned(), "replaced".to_owned()]));
}

#[test]
fn of_the_generated_names_that_appear_while_a_program_runs_only_those_that_it_printed_are_its_own() {
    let (sandbox, server, _listener) = Sandbox::with_server();
    let (code, said) = run(sandbox.tool(WAITS, ""), &format!("{{apply: {GENERATED}, expect: succeeded}}"), |_| {
        server.load(&GENERATED.replace("generateName", "name: tmp-aaaaa, generateName")).unwrap();
        server.load(&GENERATED.replace("generateName", "name: tmp-bbbbb, generateName")).unwrap();
        Some("configmap/tmp-aaaaa created")
    });
    assert_eq!((code, names(&server, CONFIG_MAPS)), (Some(2), vec!["tmp-bbbbb".to_owned()]));
    assert!(said.contains("configmap/tmp-bbbbb"), "{said}");
}

#[test]
fn a_namespace_or_a_crd_that_others_have_come_to_use_is_left_and_named() {
    let (sandbox, server, _listener) = Sandbox::with_server();
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: shared}}";
    let steps = format!("{{create: [crd.yaml, widget.yaml, {namespace}]}}, {{apply: [], expect: succeeded}}");
    let (code, said) = run(sandbox.tool(WAITS, ""), &steps, |_| {
        server.load(&WIDGET.replace("demo", "theirs")).unwrap();
        server.load(&config_map("theirs").replace("default", "shared")).unwrap();
        Some("")
    });
    assert_eq!(code, Some(2));
    assert!(said.contains("holds widget.example.com/theirs") && said.contains("holds configmap/theirs"), "{said}");
    assert_eq!(names(&server, "/apis/example.com/v1/widgets"), ["theirs"]);
    assert_eq!(names(&server, "/api/v1/namespaces/shared/configmaps"), ["theirs"]);
}

#[test]
fn a_namespace_that_a_program_creates_in_the_first_step_is_deleted() {
    let (sandbox, server, _listener) = Sandbox::with_server();
    let (before, namespace) =
        (names(&server, "/api/v1/namespaces"), "{apiVersion: v1, kind: Namespace, metadata: {name: own}}");
    let (code, said) = run(sandbox.tool(WAITS, ""), &format!("{{apply: {namespace}, expect: created}}"), |_| {
        server.load(namespace).unwrap();
        Some("")
    });
    assert_eq!((code, names(&server, "/api/v1/namespaces")), (Some(0), before), "{said}");
}
