//! `--server`, with a fake that listens on loopback standing in for the real server.

use fake_apiserver::Server;
use serde_json::Value;

use crate::sandbox::{FAILS, PASSES, SETTINGS, Sandbox};

const ROLE: &str = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader}}";
const ROLES: &str = "/apis/rbac.authorization.k8s.io/v1/clusterroles";

pub fn items(server: &Server, path: &str) -> Value {
    let body = server.request(http::Request::get(path).body("").unwrap()).into_body().into_bytes();
    serde_json::from_slice::<Value>(&body).unwrap()["items"].take()
}

#[test]
fn verdicts_are_the_same_and_only_what_the_run_created_is_deleted() {
    let (sandbox, server, _listener) = Sandbox::with_server();
    server.load(SETTINGS).unwrap();
    let wide = format!(
        "steps:
  - create: [crd.yaml, widget.yaml, {ROLE}, {{apiVersion: v1, kind: Namespace, metadata: {{name: other}}}}]
  - apply:
      - {{apiVersion: v1, kind: ConfigMap, metadata: {{name: held, namespace: other, finalizers: [example.com/hold]}}}}
      - {{apiVersion: v1, kind: ConfigMap, metadata: {{name: pinned, namespace: default}}}}
  - assert: [{{object: cm/pinned, gone: false}}, {{object: wd/demo, namespace: default, gone: false}}]
"
    );
    sandbox.write("bad.yaml", FAILS).write("wide.yaml", wide);
    let lists =
        ["/api/v1/namespaces", "/api/v1/configmaps", ROLES, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"];
    let before = lists.map(|path| items(&server, path));

    let run = "run . --tool client-side --tool server-side";
    sandbox.reapply(&format!("{run} --server k --report real.json")).exits(1).says("PATCH /api/v1/namespaces/reapply-");
    sandbox.reapply(&format!("{run} --report fake.json")).exits(1);
    assert_eq!(sandbox.read("real.json"), sandbox.read("fake.json"));
    assert!(sandbox.results("real.json").contains(&"wide server-side passed".to_owned()));
    assert_eq!(lists.map(|path| items(&server, path)), before);
}

#[test]
fn an_object_that_was_there_before_is_not_touched() {
    let (sandbox, server, _listener) = Sandbox::with_server();
    server.load(ROLE).unwrap();
    let before = items(&server, ROLES);
    for step in [format!("apply: {ROLE}"), "delete: clusterrole/reader".to_owned()] {
        sandbox.write("case.yaml", format!("steps: [{{{step}, expect: succeeded}}]"));
        sandbox.reapply("run case.yaml --server k").exits(2).says("is on the server already");
    }
    assert_eq!(items(&server, ROLES), before);
}

#[test]
fn quirks_faults_controllers_and_other_releases_are_unsupported() {
    let (sandbox, _server, _listener) = Sandbox::with_server();
    sandbox.write("a.yaml", PASSES).write("b.yaml", format!("{PASSES}kubernetes: 1.21"));
    sandbox.write("c.yaml", format!("{PASSES}quirks: [init-container-annotations]"));
    sandbox.write("d.yaml", format!("{PASSES}controllers: true"));
    sandbox.write("e.yaml", PASSES.replace("steps:", "steps:\n  - fault: {answer: 429}"));
    sandbox.reapply("run . --tool client-side --server k --report out.json").exits(0);
    assert_eq!(
        sandbox.results("out.json"),
        ["a", "b", "c", "d", "e"]
            .map(|name| format!("{name} client-side {}", if name == "a" { "passed" } else { "unsupported" }))
    );
    sandbox.reapply("run . --server k --kubernetes 1.21").exits(2).says("the server runs 1.34");
}
