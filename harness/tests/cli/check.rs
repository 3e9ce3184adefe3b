use std::fs::File;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, WEB};

fn founding(path: &str) -> Vec<u8> {
    let (_, bytes) = reapply_scenarios::files().iter().find(|(name, _)| *name == format!("founding/{path}")).unwrap();
    bytes.to_vec()
}

/// A ConfigMap as `kubectl get` prints it. `kubectl create` wrote `a` and `b`, and a controller wrote `c`.
fn dumped_settings() -> Value {
    let entry = |manager: &str, data: Value| {
        json!({"manager": manager, "operation": "Update", "apiVersion": "v1", "time": "2025-01-01T00:00:00Z",
               "fieldsType": "FieldsV1", "fieldsV1": {"f:data": data}})
    };
    let owners =
        [entry("kubectl-create", json!({".": {}, "f:a": {}, "f:b": {}})), entry("injector", json!({"f:c": {}}))];
    json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"a": "one", "b": "two", "c": "three"},
           "metadata": {"name": "settings", "namespace": "shop", "uid": "1", "resourceVersion": "7",
                        "creationTimestamp": "2025-01-01T00:00:00Z", "managedFields": owners}})
}

#[test]
fn a_sound_upgrade_has_no_findings() {
    let sandbox = Sandbox::new();
    sandbox.write("next.yaml", WEB.replace("args: [a, b], ", "").replace("web:1", "web:2"));
    for tool in ["client-side", "server-side", "reference"] {
        sandbox.reapply(&format!("check web.yaml next.yaml --tool {tool}")).exits(0).says("no findings in 1 object");
    }
}

#[test]
fn it_finds_the_args_that_survive_a_create() {
    let sandbox = Sandbox::new();
    sandbox.write("v1.yaml", founding("args-survive-create/v1.yaml"));
    sandbox.write("v2.yaml", founding("args-survive-create/v2.yaml"));
    sandbox.reapply("check v1.yaml v2.yaml").says(" in 1 object").lacks("left-behind");
    let line = 1 + sandbox.read("v1.yaml").lines().position(|line| line.contains("args:")).unwrap();
    let ran = sandbox.reapply("check v1.yaml v2.yaml --installed-with create").exits(1);
    let ran = ran.says("left-behind").says("].args").says(&format!("v1.yaml:{line}\n"));
    ran.says("avoided by  reference\n").says("args-survive-create");
}

#[test]
fn it_finds_the_variable_that_a_duplicate_deletes() {
    let sandbox = Sandbox::new();
    sandbox.write("twice.yaml", founding("duplicate-env-deletes-variable/twice.yaml"));
    sandbox.write("once.yaml", founding("duplicate-env-deletes-variable/once.yaml"));
    sandbox.reapply("check twice.yaml once.yaml").exits(1).says("lost").says("env[name=key-1]").says("two items");
}

#[test]
fn it_finds_the_crd_that_is_never_unchanged() {
    let sandbox = Sandbox::new();
    sandbox.write("crd.yaml", founding("crd-never-unchanged/explicit.yaml"));
    sandbox.reapply("check crd.yaml crd.yaml").exits(1).says("never-settles").says("spec.preserveUnknownFields");
}

#[test]
fn an_empty_value_that_never_settles_is_named_with_its_cause() {
    let policy = "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {egress: []}}";
    let budget = "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}}}}";
    for (manifest, path, scenario) in
        [(policy, "spec.egress", "empty-map-writes-nothing"), (budget, "spec.selector", "budget-is-unchanged")]
    {
        Sandbox::new().write("it.yaml", manifest).reapply("check it.yaml it.yaml").exits(1).says(path).says(scenario);
    }
}

#[test]
fn a_note_leaves_the_exit_status_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("old/web.yaml", WEB.replace("web:1", "web:latest")).write("old/more.yml", sandbox.read("fewer.yaml"));
    let ran = sandbox.reapply("check old web.yaml --report out.json").exits(0);
    ran.says("stale-default  deployment").says("imagePullPolicy  (note)").says("orphan  configmap/settings  (note)");
    assert!(sandbox.results("out.json").contains(&"configmap/settings orphan client-side passed".to_owned()));
}

#[test]
fn a_dump_keeps_its_owners_and_its_namespace() {
    let sandbox = Sandbox::new();
    sandbox.write("live.json", json!({"apiVersion": "v1", "kind": "List", "items": [dumped_settings()]}).to_string());
    sandbox.reapply("check live.json fewer.yaml --report out.json").exits(1).says("go to shop");
    assert_eq!(sandbox.results("out.json"), ["shop/configmap/settings left-behind data.b client-side failed"]);
    sandbox.write("mine.yaml", sandbox.read("settings.yaml").replace("b: two", "b: two, c: mine"));
    sandbox.reapply("check live.json mine.yaml --tool server-side").exits(1).says(r#"conflict with "injector""#);
}

#[test]
fn a_dumped_service_may_have_any_address() {
    let sandbox = Sandbox::new();
    let service = |more: &str, address: &str| {
        format!(
            "{{apiVersion: v1, kind: Service, metadata: {{name: a{more}}}, spec: {{{address}ports: [{{port: 80}}]}}}}"
        )
    };
    sandbox
        .write("live.yaml", service(", uid: x, creationTimestamp: '2025-01-01T00:00:00Z'", "clusterIP: 172.20.0.9, "));
    sandbox.write("plain.yaml", service("", "")).reapply("check live.yaml plain.yaml").exits(0);
    sandbox.write("moved.yaml", service("", "clusterIP: 172.20.0.10, "));
    sandbox.reapply("check live.yaml moved.yaml").exits(1).says("refused").says("172.20.0.10");
}

#[test]
fn either_side_may_be_standard_input_but_not_an_empty_one() {
    let sandbox = Sandbox::new();
    let piped = |arguments: &str, file: &str| {
        Ran::of(sandbox.command(arguments).stdin(File::open(sandbox.path(file)).unwrap()))
    };
    piped("check - fewer.yaml --installed-with create", "settings.yaml").exits(1).says("standard input:4");
    piped("check settings.yaml -", "fewer.yaml").exits(0);
    sandbox.write("empty.yaml", "# nothing\n");
    piped("check settings.yaml -", "empty.yaml").exits(2).says("standard input: it holds no object");
    piped("check - -", "fewer.yaml").exits(2).says("only one");
}

#[test]
fn new_is_applied_in_its_own_order_and_a_missing_crd_is_named() {
    let sandbox = Sandbox::new();
    let ran = sandbox.reapply("check widget.yaml widget.yaml").exits(1);
    ran.says("unchecked  widget.example.com/demo").says("widget.yaml:1").says("--crds");
    sandbox.reapply("check widget.yaml widget.yaml --crds crd.yaml -n shop").exits(0);
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}".to_owned();
    sandbox.write("all.yaml", [sandbox.read("widget.yaml"), namespace, sandbox.read("crd.yaml")].join("\n---\n"));
    for old in ["all.yaml", "widget.yaml"] {
        sandbox.reapply(&format!("check {old} all.yaml -n shop")).exits(0).says("no findings in 3 objects");
    }
    let ran = sandbox.reapply("check none.yaml all.yaml --fail-on error").exits(0).says("fresh install");
    ran.says("refused  widget.example.com/demo").says("It needs customresourcedefinition.apiextensions.k8s.io/widgets");
    let ran = sandbox.reapply("check crd.yaml all.yaml -n shop").exits(1).says("(warning)");
    ran.says("comes to it before namespace/shop").says("A second apply succeeds");
}

#[test]
fn no_secret_value_is_printed_or_written() {
    let sandbox = Sandbox::new();
    let secret = |more: &str| format!("{{apiVersion: v1, kind: Secret, metadata: {{name: a}}, {more}}}");
    sandbox.write("old.yaml", secret("stringData: {a: hunter2, b: hunter3}, data: {c: aHVudGVyNA==, d: YQ==}"));
    sandbox
        .write("new.yaml", secret("stringData: {a: hunter5}, data: {c: aHVudGVyNg==}"))
        .write("bad.yaml", secret("data: {a: 424242}"));
    sandbox
        .tool("cat \"$0\"; exit 1", "")
        .write("tool.yaml", sandbox.read("tool.yaml").replace("\"]", "\", '{file}']"));
    let reports = "--out found --details --report r.json --report r.html --report r.md --report r.xml";
    let mut all = sandbox.reapply(&format!("check old.yaml new.yaml {reports}")).exits(1).says("data.b").stdout;
    all.extend(["r.json", "r.html", "r.md", "r.xml", "found/string-data.yaml"].map(|file| sandbox.read(file)));
    all += &sandbox.reapply("check old.yaml bad.yaml").exits(1).says("invalid").stdout;
    all += &sandbox
        .reapply("check old.yaml new.yaml --installed-with create --tool tool.yaml")
        .exits(1)
        .says("Secret")
        .stdout;
    assert!(!all.contains("hunter") && !all.contains("aHVudGVy") && !all.contains("424242"), "{all}");
}

#[test]
fn a_saved_finding_fails_on_replay() {
    let sandbox = Sandbox::new();
    sandbox
        .write("live.json", dumped_settings().to_string())
        .reapply("check live.json fewer.yaml --out found")
        .exits(1);
    sandbox.reapply("run found --tool client-side").exits(1).says("data.b");
    sandbox.reapply("run found --tool reference").exits(0);
}

#[test]
fn the_gate_trips_on_a_new_finding_and_on_a_mended_one() {
    let sandbox = Sandbox::new();
    let check = |new: &str, more: &str| {
        sandbox.reapply(&format!("check settings.yaml {new} --installed-with create --baseline known.json {more}"))
    };
    check("fewer.yaml", "--update-baseline").exits(0);
    check("fewer.yaml", "").exits(0).says("known failures: 1");
    sandbox.write("other.yaml", sandbox.read("fewer.yaml").replace("a: one", "c: three"));
    check("other.yaml", "").exits(1).says("data.a with client-side on 1.34: new failure");
    check("settings.yaml", "").exits(1).says("unexpected pass");
    check("settings.yaml", "--update-baseline").exits(0);
    assert_eq!(sandbox.results("known.json"), ["configmap/settings client-side passed"]);
}

#[test]
fn a_faulty_manifest_is_a_finding_with_its_line() {
    let sandbox = Sandbox::new();
    let old_api = "{apiVersion: extensions/v1beta1, kind: Deployment, metadata: {name: a}}";
    for (text, words) in [
        (
            WEB.replace("replicas: 2", "replicas: -2"),
            "invalid  deployment.apps/web  spec.replicas\n  at          bad.yaml:5",
        ),
        (WEB.replace("replicas", "replica"), "unknown field \"spec.replica\""),
        (format!("{WEB}---\n{}", WEB.replace("web:1", "web:2")), "a second time, and differs from bad.yaml:1"),
        (WEB.replace("replicas: 2", "replicas: two"), "invalid  deployment.apps/web  spec.replicas"),
        (WEB.replace("name: web,", "generateName: web-,"), "generateName is not one"),
        (old_api.to_owned(), "--kubernetes 1.15 has it"),
    ] {
        sandbox.write("bad.yaml", text).reapply("check web.yaml bad.yaml").exits(1).says(words);
    }
}

#[test]
fn same_as_fresh_asks_the_judge() {
    let sandbox = Sandbox::new();
    for assertion in ["{object: cm/settings, same-as-fresh: true}", "{same-as-fresh: true}"] {
        let scenario = |first| format!("steps: [{first}: settings.yaml, apply: fewer.yaml, assert: {assertion}]");
        sandbox.play(&scenario("apply"), "client-side").exits(0);
        sandbox.play(&scenario("create"), "client-side").exits(1).says("data.b");
    }
    let never_applied = "steps: [create: settings.yaml, assert: {object: cm/settings, same-as-fresh: true}]";
    sandbox.play(never_applied, "client-side").exits(2).says("needs an earlier `apply`");
}

#[test]
fn a_dump_with_no_managed_fields_is_read_by_its_annotation() {
    let sandbox = Sandbox::new();
    let mut dump = dumped_settings();
    let applied = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"a": "one", "b": "two"}});
    dump["metadata"]["managedFields"].take();
    dump["metadata"]["annotations"] = json!({"kubectl.kubernetes.io/last-applied-configuration": applied.to_string()});
    let initial = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "default", "uid": "2", "creationTimestamp": "2025-01-01T00:00:00Z"}});
    sandbox.write("live.json", json!([dump, initial]).to_string());
    for tool in ["client-side", "server-side", "reference"] {
        sandbox.reapply(&format!("check live.json fewer.yaml --tool {tool}")).exits(0).says("--show-managed-fields");
    }
}
