use super::*;

fn nested_widget(depth: usize, leaf: u8) -> String {
    let spec = format!("{}{leaf}{}", r#"{"a":"#.repeat(depth), "}".repeat(depth));
    format!(r#"{{"apiVersion":"example.com/v1","kind":"Widget","metadata":{{"name":"deep"}},"spec":{spec}}}"#)
}

fn text(answer: &[u8]) -> String {
    String::from_utf8_lossy(&answer[..answer.len().min(400)]).into_owned()
}

#[test]
fn an_object_nested_9990_deep_lives_its_whole_life_on_a_small_stack() {
    let server = with_widgets();
    let path = format!("{WIDGETS}/deep");
    let watching = watch::watch(&server, WIDGETS, "");
    for (method, path, media_type, body, expected) in [
        ("POST", WIDGETS.to_owned(), "json", nested_widget(9990, 1), 201),
        ("PATCH", path.clone(), "merge-patch+json", r#"{"metadata":{"labels":{"a":"b"}}}"#.to_owned(), 200),
        ("PATCH", format!("{path}?fieldManager=m&force=true"), "apply-patch+yaml", nested_widget(9990, 2), 200),
        ("GET", WIDGETS.to_owned(), "json", String::new(), 200),
        ("DELETE", path.clone(), "json", String::new(), 200),
    ] {
        let (code, answer) = send_raw(&server, method, &path, media_type, body);
        assert_eq!(code, expected, "{method} {media_type}: {}", text(&answer));
    }
    assert_eq!(watching.into_bytes().iter().filter(|byte| **byte == b'\n').count(), 4);
}

#[test]
fn nesting_just_under_the_quick_depth_check_fits_an_ordinary_stack() {
    for depth in [60, 90, 120] {
        let path = format!("{WIDGETS}/deep?fieldManager=m");
        assert_eq!(send_raw(&with_widgets(), "PATCH", &path, "apply-patch+yaml", nested_widget(depth, 1)).0, 201);
    }
}

#[test]
fn deeper_nesting_is_refused() {
    let (code, answer) = send_raw(&with_widgets(), "POST", WIDGETS, "json", nested_widget(200_000, 1));
    assert_eq!(code, 400);
    assert!(text(&answer).contains("exceeded max depth"), "{}", text(&answer));
}

#[test]
fn a_yaml_alias_bomb_is_refused() {
    let levels = (1..30).map(|level| format!("l{level}: &l{level} [{}]\n", format!("*l{},", level - 1).repeat(9)));
    let bomb = format!("l0: &l0 x\n{}", levels.collect::<String>());
    let (code, answer) =
        send_raw(&Server::start(), "PATCH", &format!("{CONFIG_MAPS}/a?fieldManager=m"), "apply-patch+yaml", bomb);
    assert_eq!(code, 400);
    assert!(text(&answer).contains("excessive aliasing"), "{}", text(&answer));
}

#[test]
fn a_json_patch_that_doubles_the_object_again_and_again_is_refused() {
    let server = with_widgets();
    assert_eq!(send_raw(&server, "POST", WIDGETS, "json", nested_widget(1, 1)).0, 201);
    let doubling: Vec<Value> =
        (0..60).map(|step| json!({"op": "copy", "from": "/spec", "path": format!("/spec/{step}")})).collect();
    assert_eq!(
        send_raw(&server, "PATCH", &format!("{WIDGETS}/deep"), "json-patch+json", json!(doubling).to_string()).0,
        422
    );
}

#[test]
fn the_request_log_is_bounded_and_nothing_passes_for_that() {
    let server = Server::start();
    let recording = server.record();
    server.apply("me", "{apiVersion: v1, kind: ConfigMap, metadata: {name: first}}").unwrap();
    for _ in 0..8 {
        assert_eq!(send_raw(&server, "POST", CONFIG_MAPS, "json", " ".repeat((3 << 20) + 1)).0, 413);
    }
    assert_eq!(server.requests().len(), 5);
    let panics = |assertion: &dyn Fn()| std::panic::catch_unwind(std::panic::AssertUnwindSafe(assertion)).is_err();
    assert!(panics(&|| server.assert_wrote_nothing()));
    assert!(panics(&|| server.assert_requests(&fake_apiserver::Requests::writes().name("first"), 0)));

    server.clear_requests();
    let mut writes = recording.finish();
    writes.retain(|request| request.method != "GET");
    assert_eq!((writes.len(), writes[0].wrote), (9, true));
    assert_eq!(serde_json::from_slice::<Value>(&writes[1].answer).unwrap()["reason"], "RequestEntityTooLarge");
}

/// Defines widgets whose `spec` has this schema.
fn define(server: &Server, spec: Value) -> (u16, String) {
    let mut definition = widget_definition();
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    definition["spec"]["versions"] = json!([{"name": "v1", "served": true, "storage": true, "schema": schema}]);
    let (code, answer) = send(server, "POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition);
    (code, answer["message"].to_string())
}

fn create_widget(server: &Server, spec: Value) -> (u16, String) {
    let widget = json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": spec});
    let (code, answer) = send(server, "POST", WIDGETS, widget);
    (code, answer["message"].to_string())
}

#[test]
fn a_costly_rule_is_refused_by_its_estimate_or_stopped_as_it_runs() {
    let list = |most: usize, rule: &str| json!({"type": "array", "maxItems": most, "items": {"type": "integer"}, "x-kubernetes-validations": [{"rule": rule}]});
    let server = Server::start();
    let (code, message) = define(&server, list(100_000, "self.all(a, self.all(b, self.all(c, a + b + c >= 0)))"));
    assert!(code == 422 && message.contains("estimated rule cost exceeds budget"), "{message}");
    assert_eq!(define(&server, list(900, "self.all(a, self.all(b, a + b >= 0))")).0, 201);
    let (code, message) = create_widget(&server, vec![1; 900].into());
    assert!(code == 422 && message.contains("cost limit exceeded"), "{message}");
}

#[test]
fn a_pattern_neither_backtracks_nor_grows_without_bound() {
    let (server, text) = (Server::start(), |pattern: &str| json!({"type": "string", "pattern": pattern}));
    let (code, message) = define(&server, text("((a{1000}){1000}){1000}"));
    assert!(code == 422 && message.contains("invalid repeat count"), "{message}");
    assert_eq!(define(&server, text("^(a+)+$")).0, 201);
    assert_eq!(create_widget(&server, format!("{}b", "a".repeat(100_000)).into()).0, 422);
}

#[test]
fn a_rule_that_nests_too_deeply_is_refused_and_a_long_flat_one_runs() {
    let (server, flag) =
        (Server::start(), |rule: String| json!({"type": "boolean", "x-kubernetes-validations": [{"rule": rule}]}));
    for (before, after) in [("(", ")"), ("[", "]"), ("", "+1"), ("", ".a"), ("", "[0]"), ("1?1:", "")] {
        let (code, message) = define(&server, flag(format!("{}self{}", before.repeat(5000), after.repeat(5000))));
        assert!(code == 422 && message.contains("recursion"), "{before}{after}: {code}");
    }
    assert_eq!(define(&server, flag(format!("self{}", "||self".repeat(5000)))).0, 201);
    assert_eq!([false, true].map(|value| create_widget(&server, value.into()).0), [422, 201]);
}

#[test]
fn a_list_with_a_number_past_64_bits_is_refused() {
    let (server, number) = (Server::start(), "9".repeat(23));
    for name in ["limit", "timeoutSeconds", "resourceVersion"] {
        let (code, status) = get(&server, &format!("{CONFIG_MAPS}?{name}={number}"));
        assert_eq!(code, 400, "{name}");
        assert!(status["message"].as_str().unwrap().ends_with(&format!("\"{number}\": value out of range")));
    }
}
