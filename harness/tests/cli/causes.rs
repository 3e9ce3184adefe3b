//! Findings and their causes do not depend on what things are called.

use crate::sandbox::{Sandbox, check};

const WORDS: [&str; 6] = ["immutable", "conflict", "configured", "unchanged", "duplicate", "invalid"];

/// Five upgrades with five causes, and a sound one. Each object, container and key is called `word`.
fn release(word: &str, is_new: bool) -> String {
    let pick = |old: &'static str, new: &'static str| if is_new { new } else { old };
    let workload = |kind: &str, more: &str, label: &str| {
        format!(
            "{{apiVersion: apps/v1, kind: {kind}, metadata: {{name: WORD}}, spec: {{{more} selector: {{matchLabels: \
             {{WORD: {label}}}}}, template: {{metadata: {{labels: {{WORD: {label}}}}}, spec: {{containers: [{{name: WORD, \
             image: 'a:1'}}]}}}}}}}}"
        )
    };
    let object = |head: &str, body: &str| format!("{{apiVersion: {head}, metadata: {{name: WORD}}, {body}}}");
    let objects = [
        workload("Deployment", pick("", "strategy: {type: Recreate},"), "a"),
        workload("DaemonSet", "", pick("a", "b")),
        object("v1, kind: ConfigMap", pick("data: {WORD: a, b: c}", "data: {b: c}")),
        object(
            "v1, kind: Service",
            pick("spec: {ports: [{name: WORD, port: 1}]}", "spec: {ports: [{name: WORD, port: 2}]}"),
        ),
        object("policy/v1, kind: PodDisruptionBudget", "spec: {selector: {matchLabels: {WORD: a}}}"),
        object("v1, kind: ServiceAccount", "automountServiceAccountToken: false").replace("WORD", "WORD-too"),
    ];
    objects.map(|object| format!("---\n{object}\n")).concat().replace("WORD", word)
}

#[test]
fn renaming_objects_and_fields_changes_no_finding() {
    for tool in ["server-side", "server-side --installed-with create", "client-side --installed-with create"] {
        let findings = |word: &str| {
            let text =
                check(&[&release(word, false)], &[&release(word, true)], &format!("--tool {tool}")).exits(1).stdout;
            let named =
                |line: &str| line.replace(word, "WORD").replace("conflict", "WORD").replace("unchanged", "WORD");
            text.lines()
                .filter(|line| !line.starts_with("  found") && !line.starts_with("   "))
                .map(named)
                .collect::<Vec<_>>()
        };
        let plain = findings("plain");
        assert!(plain.iter().filter(|line| line.starts_with("  cause")).count() >= 2, "{plain:?}");
        assert!(!plain.concat().contains("what the tool makes of NEW"), "{plain:#?}");
        WORDS.iter().for_each(|word| assert_eq!(findings(word), plain, "{word} with {tool}"));
    }
}

#[test]
fn a_deployment_called_immutable_keeps_the_cause_of_its_refusal() {
    let sandbox = Sandbox::new();
    let deployment = |is_new| release("immutable-web", is_new).lines().nth(1).unwrap().to_owned();
    sandbox.write("old.yaml", deployment(false)).write("new.yaml", deployment(true));
    sandbox.reapply("check old.yaml new.yaml --tool server-side").exits(1).says("two fields that exclude each other");
    sandbox.reapply("hunt --tool server-side --from new.yaml --cases 100").exits(1).says("REFUSED union");
}

#[test]
fn explain_prints_each_excuse_with_its_reason() {
    let sandbox = Sandbox::new();
    let service = |name: &str| {
        format!("{{apiVersion: v1, kind: Service, metadata: {{name: {name}}}, spec: {{ports: [{{port: 1}}]}}}}")
    };
    sandbox.write("old.yaml", service("b")).write("new.yaml", format!("{}\n---\n{}", service("a"), service("b")));
    sandbox.reapply("check old.yaml new.yaml").exits(0).lacks("picks this value");
    let ran = sandbox.reapply("check old.yaml new.yaml --explain").exits(0);
    ran.says("excused  generated  (").says("picks this value").says("service/b  spec.clusterIP");
}

#[test]
fn a_hunt_says_what_it_skipped_and_is_not_clean_if_that_is_most() {
    let sandbox = Sandbox::new();
    sandbox.tool("echo 'field is immutable' >&2; exit 1", "");
    let hunt = |cases: usize| sandbox.reapply(&format!("hunt --tool tool.yaml --kind configmap --cases {cases}"));
    hunt(30).exits(1).says("REFUSED unexplained-refused").says("skipped  not-installed  (").says(" judged, ");
    hunt(1).exits(2).says("no verdict in 1 case (seed 0; 0 judged, 1 skipped)");
}

#[test]
fn a_baseline_follows_an_object_whose_name_has_spaces() {
    let sandbox = Sandbox::new();
    let role = |name: &str, labels: &str| {
        format!(
            "---\n{{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {{name: '{name}', labels: {{{labels}}}}}}}\n"
        )
    };
    sandbox.write("old.yaml", role("a b é", "x: a, z: b")).write("new.yaml", role("a b é", "x: a"));
    let check = |more: &str| sandbox.reapply(&format!("check {more} --installed-with create --baseline known.json"));
    check("old.yaml new.yaml --update-baseline").exits(0);
    sandbox.write("other.yaml", role("a", "x: a"));
    check("other.yaml other.yaml --update-baseline").exits(0);
    check("old.yaml new.yaml").exits(0);
    check("new.yaml new.yaml").exits(1).says("left-behind");
}
