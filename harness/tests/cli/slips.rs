//! Wishes that would hold only because of a slip in the scenario.

use crate::sandbox::{CRD, PASSES, Ran, Sandbox};

const SECRET: &str =
    "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: other}, stringData: {user: me}}";

/// `step` is on line 6. Before it, `data.b` has left `cm/settings`, and a Widget's schema takes anything.
fn last(step: &str) -> Ran {
    let sandbox = Sandbox::new();
    let free = CRD.replace("properties: {size: {type: integer}}", "x-kubernetes-preserve-unknown-fields: true");
    let scenario = format!(
        "steps:
  - create: [crd.yaml, widget.yaml, {{apiVersion: v1, kind: Namespace, metadata: {{name: other}}}}, {SECRET}]
  - apply: [settings.yaml, web.yaml]
  - apply: [fewer.yaml, web.yaml]
  - patch: {{object: wd/demo, merge: {{spec: {{size: null}}}}}}
  - {step}
"
    );
    sandbox.write("crd.yaml", free).play(&scenario.replace("$C", "spec.template.spec.containers"), "server-side")
}

#[test]
fn a_wish_for_the_absence_of_what_could_never_be_there_is_refused_unless_it_says_never() {
    for (assertion, cause) in [
        ("object: cm/setings, gone: true", "did you mean `settings`?"),
        ("gone: secret/settings", "secret/settings in the namespace `default`"),
        ("gone: secret/login", "secret/login in the namespace `default`"),
        ("gone: secret/login, namespace: othre", "did you mean `other`?"),
        ("objects: secrets, namespace: othre, total: 0", "the namespace `othre`"),
        ("objects: deploy, selector: app=wbe, total: 0", "labels that match `app=wbe`"),
        ("object: cm/settings, absent: [data.bb]", "the `bb` of `data.bb`"),
        ("object: cm/settings, count: {data.bb: 0}", "the `bb` of `data.bb`"),
        ("object: cm/settings, matches: {data: {bb: null}}", "the `bb` of `data.bb`"),
        ("object: deploy/web, absent: ['$C[name=sied]']", "did you mean `side`?"),
        ("object: deploy/web, absent: ['metadata.labels[\"app.kubernetes.io/nmae\"]']", "app.kubernetes.io/name"),
        ("object: wd/demo, absent: [spec.szie]", "did you mean `size`?"),
        ("object: wd/demo, absent: [spec.setings.size]", "the `setings` of"),
    ] {
        last(&format!("assert: {{{assertion}}}")).exits(2).says("case.yaml:6: this cannot fail").says(cause);
        last(&format!("assert: {{{assertion}, never: true}}")).exits(0);
    }
}

#[test]
fn a_wish_for_the_absence_of_what_could_be_there_passes() {
    for assertion in [
        "object: cm/settings, absent: [data.b, immutable, 'metadata.annotations[\"meta.helm.sh/release-name\"]']",
        "object: wd/demo, absent: [spec.size]",
        "gone: secret/login, namespace: default",
        "objects: pods, selector: app=web, total: 0",
        "objects: secrets, total: 0",
    ] {
        last(&format!("assert: {{{assertion}}}")).exits(0);
    }
}

#[test]
fn what_only_the_server_made_may_be_wished_away() {
    let scenario = "controllers: true
steps:
  - apply: web.yaml
  - delete: deploy/web
  - assert: {objects: pods, selector: pod-template-hash, total: 0}";
    Sandbox::new().play(scenario, "server-side").exits(0);
}

#[test]
fn other_steps_that_cannot_fail_are_refused() {
    let applying = |version: &str, kind: &str, expect: &str| {
        format!("{{apply: {{apiVersion: {version}, kind: {kind}, metadata: {{name: s}}}}, expect: {expect}}}")
    };
    for (step, cause) in [
        (applying("v1", "Configmap", "error"), "did you mean `ConfigMap`?"),
        (applying("v1", "Configmap", "{error: no matches}"), "did you mean `ConfigMap`?"),
        (applying("apps/v11", "Deployment", "error"), "a `Deployment` in `apps/v11`"),
        (applying("example.com/v2", "Widget", "error"), "a `Widget` in `example.com/v2`"),
        (applying("example.org/v1", "Doohickey", "{error: .}"), "a `Doohickey` in"),
        ("{delete: cm/setings, expect: error}".into(), "no step writes cm/setings"),
        ("{patch: {object: cm/setings, merge: {}}, expect: error}".into(), "no step writes cm/setings"),
        ("{apply: [], expect: unchanged}".into(), "the step has no object"),
        ("assert: {gone: widget.v9.example.com/demo}".into(), "has no resource `widget.v9.example.com`"),
        ("assert: {object: cm/settings, gone: false, matches: {}}".into(), "this `matches` is empty"),
        ("assert: {object: cm/settings, present: [data], absent: []}".into(), "this `absent` is empty"),
        (
            "assert: {object: secret/login, namespace: other, absent: [stringData.user]}".into(),
            "never shows `stringData`",
        ),
        ("fault: {answer: 409, object: cm/setings}\n  - {apply: fewer.yaml, expect: succeeded}".into(), "`settings`?"),
    ] {
        last(&step).exits(2).says("case.yaml:6").says(cause);
    }
    last(&applying("extensions/v1beta1", "Deployment", "error")).exits(0);
    last(&applying("example.org/v1", "Doohickey", "{error: no matches}")).exits(0);
    let either = "steps: [{apply: web.yaml, expect: [succeeded, error]}]";
    Sandbox::new().play(either, "server-side").exits(2).says("asserts nothing");
}

#[test]
fn a_slip_does_not_take_a_scenario_out_of_the_run() {
    let sandbox = Sandbox::new();
    let beside_a_good_one = |text: String| sandbox.write("a.yaml", PASSES).write("b.yaml", text).reapply("run .");
    beside_a_good_one(PASSES.replace("steps", "Setps")).exits(2).says("b.yaml:1: unknown key `Setps`");
    beside_a_good_one(format!("{PASSES}requires: [prnue]")).exits(2).says("did you mean `prune`?");
    beside_a_good_one(format!("{PASSES}requires: [rollback]")).exits(0);
}
