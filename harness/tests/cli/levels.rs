use serde_json::{Value, json};

use crate::sandbox::{PASSES, Sandbox};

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
    let report: Value = serde_json::from_str(&sandbox.read("known.json")).unwrap();
    let levels: Value = report["results"].as_array().unwrap().iter().map(|result| result["level"].clone()).collect();
    assert_eq!(levels, json!(["core", "careful", null]));
}
