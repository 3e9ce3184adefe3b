use serde_json::{Value, json};

use crate::sandbox::{FAILS, PASSES, Sandbox};

fn one_of_each() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", format!("{PASSES}level: core")).write("b.yaml", PASSES);
    sandbox.write("c.yaml", format!("{PASSES}level: core\nlimit: No tool can."));
    sandbox
}

#[test]
fn a_level_takes_those_before_it_and_no_scenario_with_a_limit() {
    let sandbox = one_of_each();
    for (flag, names) in [("--level core", "a\n"), ("--level careful", "a\nb\n"), ("", "a\nb\nc\n")] {
        assert_eq!(sandbox.reapply(&format!("list . {flag}")).exits(0).stdout, names);
    }
    sandbox
        .write("d.yaml", format!("{PASSES}level: basic"))
        .reapply("list .")
        .exits(2)
        .says("d.yaml:4: there is no level");
}

#[test]
fn each_result_has_its_level_and_an_update_of_one_level_keeps_the_others() {
    let sandbox = one_of_each();
    let update = "run . --tool client-side --baseline known.json --update-baseline";
    sandbox.reapply(update).exits(0);
    sandbox.reapply(&format!("{update} --level core")).exits(0);
    let report = sandbox.json("known.json");
    let levels: Value = report["results"].as_array().unwrap().iter().map(|result| result["level"].clone()).collect();
    assert_eq!(levels, json!(["core", "careful", null]));
}

#[test]
fn the_verdict_at_each_level_heads_the_terminal_and_every_report() {
    let sandbox = one_of_each();
    sandbox.write("b.yaml", FAILS).write("c.yaml", format!("{FAILS}level: core\nlimit: No tool can."));
    sandbox.write("d.yaml", format!("{PASSES}requires: [prune]"));
    let ran = sandbox.reapply("run . --tool client-side --report r.md --report r.html --report r.xml --report r.json");
    let head = ran.exits(1).stdout.lines().next().unwrap().to_owned();
    assert!(head.starts_with("client-side  core: conformant (1 of 1)  careful: not conformant ("), "{head}");
    assert!(sandbox.read("r.md").contains("| conformant (1 of 1) | not conformant ("));
    assert!(sandbox.read("r.html").contains(">core: conformant (1 of 1)<"));
    assert!(sandbox.read("r.xml").contains(r#"<property name="core" value="conformant (1 of 1)"/>"#));
    let report = sandbox.json("r.json");
    assert_eq!(report["conformance"], json!({"client-side": {"core": "conformant", "careful": "not conformant"}}));
    sandbox.reapply("run a.yaml d.yaml --tool server-side").says("careful: partial (1 of 2; 1 unsupported)");
}

#[test]
fn a_part_of_the_catalogue_is_at_best_partial() {
    let ran = Sandbox::new().reapply("run --tool reference --filter args-survive-create").exits(0);
    ran.says("careful: partial (3 of ").says(" not run)");
}

#[test]
fn an_error_that_several_scenarios_share_is_told_once() {
    let sandbox = one_of_each();
    let ran = sandbox.tool("echo no licence >&2; exit 1", "").reapply("run a.yaml b.yaml c.yaml --tool tool.yaml");
    assert_eq!(ran.exits(1).says("also    b, c").stdout.matches("FAILED").count(), 1);
}
