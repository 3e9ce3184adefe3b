//! Stored webhooks, which are named, and a scenario's `mutations`, which stand in for them.

use crate::sandbox::{FEWER, SETTINGS, Sandbox};

const HOOKS: &str = "
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: hooks}
webhooks:
  - &hook
    name: maps.example.com
    clientConfig: {service: {namespace: default, name: hooks}}
    admissionReviewVersions: [v1]
    sideEffects: None
    rules: [{apiGroups: [''], apiVersions: [v1], operations: ['*'], resources: [configmaps], scope: '*'}]
  - {<<: *hook, name: idle.example.com, objectSelector: {matchLabels: {checked: always}}}
";
const NAMED: &str = "the webhook maps.example.com of ValidatingWebhookConfiguration hooks matches";

#[test]
fn run_and_check_name_the_stored_webhooks_that_match() {
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", format!("{HOOKS}---\n{SETTINGS}")).write("new.yaml", format!("{HOOKS}---\n{FEWER}"));
    for ran in [
        sandbox.play("steps: [{apply: old.yaml, expect: created}]", "client-side"),
        sandbox.reapply("check old.yaml new.yaml"),
    ] {
        let ran = ran.exits(0).says(NAMED);
        assert!(!(ran.stdout + &ran.stderr).contains("idle.example.com"));
    }
}

#[test]
fn a_mutation_meets_every_write_and_the_fresh_install_too() {
    let scenario = "
mutations: [{kind: ConfigMap, merge: {data: {stamp: injected}}}]
steps:
  - apply: settings.yaml
  - apply: fewer.yaml
  - assert: {object: cm/settings, fields: {data.stamp: injected}, same-as-fresh: true}";
    Sandbox::new().play(scenario, "server-side").exits(0);
}

#[test]
fn a_mutation_that_could_meet_nothing_is_refused() {
    let faults = [
        ("kind: configmap", "no object has the kind `configmap`"),
        ("kind: ConfigMap, selector: 'a in b'", "the selector of the mutation of ConfigMap"),
        ("kind: ConfigMap, operations: delete", "`operations` takes create, update or both"),
    ];
    for (keys, cause) in faults {
        let scenario =
            format!("mutations: [{{{keys}, merge: {{}}}}]\nsteps: [{{apply: settings.yaml, expect: created}}]");
        Sandbox::new().play(&scenario, "server-side").exits(2).says(cause).says("case.yaml:1");
    }
}
