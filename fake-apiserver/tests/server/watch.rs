use std::time::Duration;

use fake_apiserver::Body;

use super::*;

pub fn watch(server: &Server, path: &str, query: &str) -> Body {
    let response = server.request(http::Request::get(format!("{path}?watch=true&{query}")).body("").unwrap());
    assert_eq!(response.status(), 200);
    response.into_body()
}

pub fn events(lines: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(lines).into_iter().map(Result::unwrap).collect()
}

fn summary(body: Body) -> Vec<String> {
    let describe =
        |event: &Value| format!("{} {}", event["type"], event["object"]["metadata"]["name"]).replace('"', "");
    events(&body.into_bytes()).iter().map(describe).collect()
}

#[test]
fn a_watch_from_no_revision_begins_with_what_exists() {
    let server = Server::start();
    create_config_map(&server, "old");
    let body = watch(&server, CONFIG_MAPS, "");
    create_config_map(&server, "new");
    send(&server, "DELETE", &format!("{CONFIG_MAPS}/old"), Value::Null);
    assert_eq!(summary(body), ["ADDED old", "ADDED new", "DELETED old"]);
}

#[test]
fn an_object_is_added_and_deleted_as_it_enters_and_leaves_the_selector() {
    let server = Server::start();
    let from = revision(&create_config_map(&server, "a"));
    for (tier, other) in [("front", "1"), ("front", "2"), ("front", "2"), ("back", "2"), ("back", "3")] {
        send(
            &server,
            "PATCH",
            &format!("{CONFIG_MAPS}/a"),
            json!({"metadata": {"labels": {"tier": tier, "other": other}}}),
        );
    }
    let body = watch(&server, CONFIG_MAPS, &format!("resourceVersion={from}&labelSelector=tier%3Dfront"));
    assert_eq!(summary(body), ["ADDED a", "MODIFIED a", "DELETED a"]);
}

#[test]
fn initial_events_end_with_a_bookmark() {
    let server = Server::start();
    let created = create_config_map(&server, "a");
    let query = "sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true";
    let seen = events(&watch(&server, CONFIG_MAPS, query).into_bytes());
    assert_eq!((seen.len(), &seen[0]["object"], &seen[1]["type"]), (2, &created, &json!("BOOKMARK")));
    assert_eq!(seen[1]["object"]["metadata"]["annotations"], json!({"k8s.io/initial-events-end": "true"}));
    assert_eq!(revision(&seen[1]["object"]), revision(&created));
}

#[test]
fn a_watch_that_times_out_ends_with_a_bookmark() {
    let server = Server::start();
    let mut body = watch(&server, CONFIG_MAPS, "timeoutSeconds=1&allowWatchBookmarks=true");
    assert_eq!(events(&body.next_chunk(Duration::from_secs(60)).unwrap())[0]["type"], "BOOKMARK");
    assert_eq!(body.next_chunk(Duration::from_secs(60)), None);
}

#[test]
fn a_watcher_that_never_reads_stalls_nobody_and_then_gets_410() {
    let server = Server::start();
    let first = revision(&create_config_map(&server, "a"));
    let idle = watch(&server, CONFIG_MAPS, &format!("resourceVersion={first}"));
    for count in 0..4200 {
        assert_eq!(
            send(&server, "PATCH", &format!("{CONFIG_MAPS}/a"), json!({"data": {"n": count.to_string()}})).0,
            200
        );
    }
    let seen = events(&idle.into_bytes());
    assert_eq!((seen.len(), &seen[0]["type"], &seen[0]["object"]["code"]), (1, &json!("ERROR"), &json!(410)));
    assert_eq!(get(&server, &format!("{CONFIG_MAPS}?resourceVersion={first}&resourceVersionMatch=Exact")).0, 410);
}

#[test]
fn deleting_a_definition_deletes_its_objects_and_ends_their_watches() {
    let server = with_widgets();
    server.load("{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}").unwrap();
    let mut body = watch(&server, WIDGETS, "");
    send(&server, "DELETE", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.example.com", Value::Null);
    let lines: Vec<u8> = std::iter::from_fn(|| body.next_chunk(Duration::from_secs(600))).flatten().collect();
    assert_eq!(events(&lines).iter().map(|event| event["type"].clone()).collect::<Vec<_>>(), ["ADDED", "DELETED"]);
    assert_eq!(send_raw(&server, "GET", WIDGETS, "json", String::new()).0, 404);
}
