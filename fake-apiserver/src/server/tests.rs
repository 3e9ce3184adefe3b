//! The library, as a test uses it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use http::Request;
use reapply_model::value::{Value, json};

use crate::rules::Edit;
use crate::{Error, Fault, Requests, Server, Verb};

const MAPS: &str = "/api/v1/namespaces/default/configmaps";
const MAP: &str = "/api/v1/namespaces/default/configmaps/a";
const MANIFEST: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: v}}";

fn with_map() -> Server {
    let server = Server::start();
    server.load(MANIFEST).unwrap();
    server
}

fn panic_of(assertion: impl FnOnce()) -> String {
    *catch_unwind(AssertUnwindSafe(assertion)).expect_err("the assertion passed").downcast().unwrap()
}

fn create(server: &Server, name: &str) -> u16 {
    server.request(Request::post(MAPS).body(json!({"metadata": {"name": name}}).to_string()).unwrap()).status().as_u16()
}

/// `get` and `patch`, in the type that has `Edit`.
impl Server {
    pub(crate) fn read(&self, path: &str) -> Result<Value, super::Error> {
        self.get(path).map(Value::from)
    }

    pub(crate) fn change(&self, path: &str, patch: &Value) -> Result<Value, super::Error> {
        self.patch(path, &patch.into()).map(Value::from)
    }
}

#[test]
fn apply_escapes_names_and_reports_refusals() {
    let server = with_map();
    let role = server.apply(
        "a & b",
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'x:y?z'}, rules: []}",
    );
    assert_eq!(role.unwrap()[0]["metadata"]["name"], "x:y?z");
    assert_eq!(server.apply("me", &MANIFEST.replace("k: v", "k: w")).unwrap_err().code(), Some(409));
    assert!(matches!(server.apply("me", "\n{apiVersion: v1, kind: Nope}"), Err(Error::Manifest { line: 2, .. })));
    assert_eq!(server.read("/no such path").unwrap_err().code(), Some(400));
}

#[test]
fn a_restore_brings_objects_back_and_makes_watchers_list_again() {
    let server = with_map();
    let snapshot = server.snapshot();
    let seen =
        server.change(MAP, &json!({"data": {"k": "later"}})).unwrap().text("metadata.resourceVersion").to_owned();
    server.restore(&snapshot).unwrap();
    assert_eq!(server.read(MAP).unwrap().text("data.k"), "v");

    let watch = |from: &str| server.read(&format!("{MAPS}?watch=true&resourceVersion={from}")).unwrap();
    assert_eq!(watch(&seen).int("object.code"), Some(410));
    let listed = server.read(MAPS).unwrap();
    let written = server.change(MAP, &json!({"data": {"k": "again"}})).unwrap();
    assert_ne!(written.text("metadata.resourceVersion"), seen);
    assert_eq!(watch(listed.text("metadata.resourceVersion"))["object"], written);
}

#[test]
fn a_snapshot_of_another_release_is_refused() {
    let old = Server::builder().kubernetes("1.21").start().unwrap();
    assert!(matches!(Server::start().restore(&old.snapshot()), Err(Error::OtherRelease { .. })));
}

#[test]
fn a_fork_goes_its_own_way() {
    let server = with_map();
    let fork = server.fork();
    fork.delete(MAP).unwrap();
    create(&server, "b");
    assert!(server.read(MAP).is_ok());
    assert_eq!(fork.read(MAPS).unwrap()["items"], json!([]));
}

#[test]
fn a_write_fails_the_assertion_even_after_the_log_has_dropped_it() {
    let server = Server::start();
    server.apply("me", MANIFEST).unwrap();
    assert!(panic_of(|| server.assert_wrote_nothing()).contains("PATCH /api/v1/namespaces/default/configmaps/a"));
    (0..10_000).for_each(|_| _ = server.read("/healthz"));
    assert!(server.requests().iter().all(|request| !request.wrote));
    assert!(panic_of(|| server.assert_wrote_nothing()).contains("1 requests made one"));
    assert!(panic_of(|| server.assert_requests(&Requests::writes(), 0)).contains("has dropped 1"));

    server.clear_requests();
    server.apply("me", MANIFEST).unwrap();
    server.assert_wrote_nothing();
}

#[test]
fn requests_are_counted_by_verb_resource_and_name() {
    let server = with_map();
    create(&server, "b");
    server.read(MAP).unwrap();
    server.read("/version").unwrap();
    server.read("/api/v1/namespaces/default/status").unwrap();
    server.assert_requests(&Requests::all(), 4);
    server.assert_requests(&Requests::all().resource("configmaps").namespace("default"), 2);
    server.assert_requests(&Requests::writes().name("b"), 1);
    server.assert_requests(&Requests::writes().name("a"), 0);
    server.assert_requests(&Requests::verbs([Verb::Get]).resource("namespaces/status"), 1);
    server.assert_requests(&Requests::all().resource("deployments.apps"), 0);
    assert!(panic_of(|| server.assert_requests(&Requests::writes(), 2)).contains("but found 1"));
    assert!(
        panic_of(|| server.assert_requests(&Requests::all().resource("configmap"), 0)).contains("no such resource")
    );
}

#[test]
fn refusals_strike_in_order_and_as_often_as_asked() {
    let server = Server::start();
    server.inject(Fault::conflict(Requests::writes().name("b")).times(2));
    server.inject(Fault::internal_error(Requests::writes().name("b")));
    server.inject(Fault::too_many_requests(Requests::verbs([Verb::List])));
    let unmet = server.inject(Fault::gone(Requests::all().resource("secrets")));
    assert_eq!(["a", "b", "b", "b", "b"].map(|name| create(&server, name)), [201, 409, 409, 500, 201]);
    let throttled = server.request(Request::get(MAPS).body("").unwrap());
    assert_eq!((throttled.status().as_u16(), throttled.headers()["retry-after"].as_bytes()), (429, &b"1"[..]));
    unmet.disarm();
    assert!(server.read("/api/v1/secrets").is_ok());
    assert_eq!(unmet.strikes(), 0);
}

#[test]
fn a_watch_is_told_that_it_is_gone_in_an_event() {
    let server = Server::start();
    server.inject(Fault::gone(Requests::verbs([Verb::Watch])));
    let event = server.read(&format!("{MAPS}?watch=true")).unwrap();
    assert_eq!((event.text("type"), event.int("object.code")), ("ERROR", Some(410)));
}

#[test]
fn another_writer_comes_between_a_read_and_a_write() {
    let server = with_map();
    let intrude = |server: &Server| _ = server.change(MAP, &json!({"data": {"other": "x"}})).unwrap();
    let injected = server.inject(Fault::before(Requests::writes(), intrude).times(2));
    let read = server.read(MAP).unwrap();
    assert_eq!(server.change(MAP, &read).unwrap_err().code(), Some(409));
    assert_eq!(server.read(MAP).unwrap().text("data.other"), "x");
    server.assert_requests(&Requests::writes(), 1);
    assert_eq!(injected.strikes(), 1);
}

#[test]
fn discovery_lags_behind_a_new_definition_alone() {
    let define = |server: &Server, group: &str| {
        let version = "{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}";
        let spec =
            format!("{{group: {group}, scope: Cluster, names: {{kind: Toy, plural: toys}}, versions: [{version}]}}");
        let head = "apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition";
        server.apply("me", &format!("{{{head}, metadata: {{name: toys.{group}}}, spec: {spec}}}")).unwrap();
    };
    let server = Server::start();
    let lists =
        |group: &str| server.read("/apis").unwrap().list("groups").iter().any(|each: &Value| each["name"] == group);
    define(&server, "old.example");
    server.inject(Fault::late_discovery().times(3));
    assert!(lists("old.example"));
    define(&server, "new.example");
    assert!(server.read("/apis/new.example/v1/toys").is_ok());
    assert_eq!(server.read("/apis/new.example/v1").unwrap_err().code(), Some(404));
    assert_eq!([lists("old.example"), lists("new.example"), lists("new.example")], [true, false, true]);
}
