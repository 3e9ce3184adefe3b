//! What keeps a tool file from false failures: summaries, disclaimers, imports and the trial.

use crate::sandbox::Sandbox;

const TWO_OF_THE_CATALOGUE: &str = "run --tool tool.yaml --filter args-go-after-apply --filter budget-can-be-raised";

#[test]
fn a_summary_that_nothing_changed_covers_each_object_without_a_line_of_its_own() {
    let outcomes = "outcomes: {changed: ' modified$', summary: {unchanged: '^Done'}}";
    let scenario = "steps: [{apply: [settings.yaml, web.yaml], reports: {cm/settings: unchanged}}]";
    for (script, code) in
        [("echo Done", 0), ("echo web modified; echo Done", 0), ("echo settings modified; echo Done", 1), ("true", 1)]
    {
        Sandbox::new().tool(script, outcomes).play(scenario, "tool.yaml").exits(code);
    }
}

#[test]
fn a_summary_that_something_changed_tells_of_an_object_only_if_it_is_alone() {
    let sandbox = Sandbox::new();
    sandbox.tool("echo CHANGED", "outcomes: {summary: {changed: CHANGED, unchanged: SUCCESS}}");
    for (step, result) in [
        ("apply: settings.yaml, reports: {cm/settings: changed}", "passed"),
        ("apply: settings.yaml, reports: {cm/settings: unchanged}", "failed 1"),
        ("apply: [settings.yaml, web.yaml], reports: unchanged", "failed 1"),
        ("apply: [settings.yaml, web.yaml], reports: {cm/settings: unchanged}", "unsupported"),
    ] {
        sandbox.play(&format!("steps: [{{{step}}}]"), "tool.yaml");
        assert_eq!(sandbox.results("out.json"), [format!("case mine {result}")], "{step}");
    }
}

#[test]
fn a_refusal_is_unsupported_only_where_the_step_asks_for_what_the_file_disclaims() {
    let old = "{apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: old}}";
    for (disclaimed, steps) in [
        ("adopt", "[{create: settings.yaml}, {apply: fewer.yaml, expect: changed}]".to_owned()),
        ("old-api-versions", format!("[{{apply: {old}, expect: created}}]\nkubernetes: '1.21'")),
        ("crd-with-resources", "[{apply: [crd.yaml, widget.yaml], expect: created}]".to_owned()),
        ("generate-name", "[{apply: generated.yaml, expect: succeeded}]".to_owned()),
        ("status", "[{apply: exported.yaml, expect: created}]".to_owned()),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("generated.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: a-}}\n");
        sandbox.write("exported.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: a}, status: {}}\n");
        let scenario = format!("steps: {steps}");
        sandbox.tool("exit 1", &format!("unsupported: [{disclaimed}]")).play(&scenario, "tool.yaml").says(disclaimed);
        assert_eq!(sandbox.results("out.json"), ["case mine unsupported"]);
        sandbox.play("steps: [{apply: settings.yaml, expect: created}]", "tool.yaml").exits(1);
        sandbox.tool("exit 1", "").play(&scenario, "tool.yaml").exits(1);
    }
}

#[test]
fn a_disclaimer_excuses_no_false_success_and_must_be_spelt_right() {
    let scenario = "steps: [{create: settings.yaml}, {apply: fewer.yaml, expect: changed}]";
    Sandbox::new().tool("true", "unsupported: adopt").play(scenario, "tool.yaml").exits(1);
    Sandbox::new().tool("true", "unsupported: [adoption]").play(scenario, "tool.yaml").exits(2).says("tool.yaml:4");
}

#[test]
fn what_someone_else_made_is_imported_once() {
    let sandbox = Sandbox::new();
    let import = r#"import: [sh, -c, 'echo "$*" >> "$OUT/seen"', sh, '{api-version}', '{kind}', '{object-namespace}', '{name}']"#;
    sandbox.tool(r#"echo apply >> "$OUT/seen""#, import);
    // The tool makes nothing, so `create` stands in for it where it is given a new object.
    let scenario = "steps:
      - apply: web.yaml
      - create: [web.yaml, settings.yaml, crd.yaml]
      - apply: [web.yaml, settings.yaml, crd.yaml]
      - {apply: fewer.yaml, release: other, expect: succeeded}";
    sandbox.play(scenario, "tool.yaml").exits(0);
    let crd = "apiextensions.k8s.io/v1 CustomResourceDefinition  widgets.example.com";
    assert_eq!(sandbox.read("seen"), format!("apply\nv1 ConfigMap default settings\n{crd}\napply\napply\n"));

    sandbox.tool("true", "import: [sh, -c, 'echo cannot import {name}; exit 1']");
    sandbox.play(scenario, "tool.yaml").exits(1).says("cannot import settings");
}

#[test]
fn one_mistake_in_a_tool_file_is_one_error() {
    let sandbox = Sandbox::new();
    sandbox.tool(r#"echo run >> "$OUT/runs"; echo unknown flag >&2; exit 1"#, "");
    sandbox.reapply(TWO_OF_THE_CATALOGUE).exits(2).says("tool.yaml: no scenario was played").says("unknown flag");
    assert_eq!(sandbox.read("runs"), "run\n");
}

#[test]
fn a_diagnosis_takes_no_verdict_from_a_bad_tool_or_from_ones_own_scenarios() {
    let sandbox = Sandbox::new();
    sandbox.tool("true", "").reapply(TWO_OF_THE_CATALOGUE).exits(1).says("succeeds and creates none");
    let refuses = "steps: [{apply: settings.yaml, expect: error}]";
    sandbox.write("own/a.yaml", refuses.replace("settings", "../settings"));
    sandbox.write("own/b.yaml", refuses.replace("settings", "../web"));
    sandbox.tool("exit 1", "").reapply("run own --tool tool.yaml").exits(0).says("tool.yaml may have a mistake");
}
