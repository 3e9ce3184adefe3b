use crate::sandbox::{CRD, Sandbox};

/// `$C` in `assertion` stands for the path of the containers.
fn assert_on_web(assertion: &str) -> crate::sandbox::Ran {
    let assertion = assertion.replace("$C", "spec.template.spec.containers");
    let steps = format!("steps:\n  - apply: web.yaml\n  - assert:\n      object: deploy/web\n      {assertion}\n");
    Sandbox::new().play(&steps, "server-side")
}

#[test]
fn wishes_that_are_met_pass() {
    for assertion in [
        "fields: {spec.replicas: 2, '$C[1].name': side, '$C[name=main].args': [a, b]}",
        "fields: {'metadata.labels[\"app.kubernetes.io/name\"]': web}",
        "present: ['$C[name=main].ports[containerPort=53,protocol=UDP]']",
        "absent: ['$C[name=side].args', spec.template.spec.affinity.nodeAffinity]",
        "count: {$C: 2, '$C[name=main].ports[containerPort=53]': 2, '$C[name=side].env': 0, metadata.labels: 1}",
        "matches: {spec: {paused: null, template: {spec: {containers: [{name: side, image: 'side:1'}]}}}}",
        "owners: {spec.replicas: kubectl, '$C[name=main].args[0]': [kubectl], spec.revisionHistoryLimit: []}",
        "absent: ['$C[name=other]']\n      never: true",
        "gone: false",
    ] {
        assert_on_web(assertion).exits(0);
    }
}

#[test]
fn wishes_that_are_not_met_fail_with_what_was_found() {
    for (assertion, found) in [
        ("fields: {spec.replicas: '2'}", "found   2"),
        ("fields: {'$C[name=main].args': [b, a]}", "found   [\"a\",\"b\"]"),
        ("present: [spec.paused]", "found   absent"),
        ("absent: ['$C[name=typo].args']", "found   no item"),
        ("absent: ['$C[5].args']", "found   no item"),
        ("present: ['$C[name=main].ports[containerPort=53]']", "2 items match"),
        ("absent: ['$C[name=main].ports[containerPort=53].name']", "2 items match"),
        ("count: {$C: 1}", "found   2 items"),
        ("count: {'$C[name=typo].env': 0}", "found   no item"),
        ("matches: {spec: {template: {spec: {containers: [{name: side, image: 'web:1'}]}}}}", "[name=side].image"),
        ("matches: {spec: {template: {spec: {containers: [{name: main, args: [a]}]}}}}", "[name=main].args"),
        ("owners: {spec.replicas: helm}", "owned by kubectl"),
        ("owners: {'$C[name=main].imagePullPolicy': kubectl}", "owned by nobody"),
        ("gone: true", "it exists"),
    ] {
        assert_on_web(assertion).exits(1).says(found);
    }
}

#[test]
fn nothing_is_absent_from_an_object_that_does_not_exist() {
    let scenario = "steps:\n  - assert: {object: cm/typo, absent: [data.a]}\n";
    Sandbox::new().play(scenario, "client-side").exits(1).says("no such object");
}

#[test]
fn a_custom_kind_is_held_to_its_own_schema() {
    let scenario = |path| {
        format!("steps:\n  - create: [crd.yaml, widget.yaml]\n  - assert: {{object: wd/demo, present: [{path}]}}\n")
    };
    let sandbox = Sandbox::new();
    sandbox.play(&scenario("spec.size"), "client-side").exits(0);
    sandbox.play(&scenario("spec.sise"), "client-side").exits(2).says("case.yaml:3").says("did you mean `size`?");
}

#[test]
fn a_null_that_the_server_stores_may_replace_another_managers_items() {
    let list = "{type: array, nullable: true, x-kubernetes-list-type: set, items: {type: string}}";
    let scenario = "steps:
  - create: crd.yaml
  - apply: &it {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {size: null}}
  - patch: {object: widget/a, manager: controller, merge: {spec: {size: [theirs]}}}
  - apply: *it
  - assert: {object: widget/a, same-as-fresh: true}";
    Sandbox::new().write("crd.yaml", CRD.replace("{type: integer}", list)).play(scenario, "reference").exits(0);
}

#[test]
fn an_apply_patch_keeps_its_malformed_metadata_and_is_refused() {
    let patch = "{patch: {object: cm/a, apply: {metadata: oops}}, expect: {error: metadata}}";
    let scenario = format!("steps: [{{create: {{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}}}}}, {patch}]");
    Sandbox::new().play(&scenario, "client-side").exits(0);
}
