//! The `fault` step.

use crate::sandbox::Sandbox;

/// The status and step of `client-side`, when it meets `faults` as it goes from settings.yaml to fewer.yaml.
fn verdict(faults: &[&str], more: &str) -> String {
    let sandbox = Sandbox::new();
    let faults: String = faults.iter().map(|fault| format!("  - fault: {fault}\n")).collect();
    let last = "  - assert: {object: cm/settings, absent: [data.b]}\n";
    sandbox
        .play(&format!("steps:\n  - apply: settings.yaml\n{faults}  - apply: fewer.yaml\n{last}{more}"), "client-side");
    sandbox.results("out.json").concat().replace("case client-side ", "")
}

#[test]
fn the_tool_meets_an_answer_as_often_as_the_step_says() {
    assert_eq!(verdict(&["{answer: 409, object: cm/settings, times: 5}"], ""), "passed");
    assert_eq!(verdict(&["{answer: 409, object: cm/settings, times: 6}"], ""), "failed 3");
    assert_eq!(verdict(&["{answer: 429, objects: configmaps, times: 10}"], ""), "passed");
    assert_eq!(verdict(&["{answer: 429, times: 11}"], ""), "failed 3");
    assert_eq!(verdict(&["{answer: 409}", "{answer: 500}"], ""), "failed 4");
    assert_eq!(verdict(&["{answer: 410, verbs: get}"], ""), "failed 3");
}

#[test]
fn a_fault_that_the_tool_never_meets_is_no_pass_and_hides_no_failure() {
    for fault in ["object: cm/other", "objects: secrets", "objects: cm, namespace: other", "verbs: [list, watch]"] {
        assert_eq!(verdict(&[&format!("{{answer: 500, {fault}}}")], ""), "unsupported", "{fault}");
    }
    assert_eq!(verdict(&["{answer: 500, objects: secrets}"], "  - assert: {gone: cm/settings}"), "failed 5");
}

#[test]
fn a_fault_spares_the_runner_and_ends_with_its_apply() {
    let scenario = "steps:
  - fault: {answer: 500, object: cm/settings, verbs: [get, create], times: 100}
  - {apply: settings.yaml, expect: {error: InternalError}}
  - {apply: settings.yaml, expect: created}";
    Sandbox::new().play(scenario, "client-side").exits(0);
}

#[test]
fn another_writer_comes_between_the_read_and_the_write() {
    // Had it come before the read, the tool would have put `a` back.
    let fault = "{meanwhile: {patch: {object: cm/settings, manager: other, merge: {data: {a: theirs}}}}}";
    let theirs = "  - assert: {object: cm/settings, fields: {data.a: theirs}, owners: {data.a: other}}";
    assert_eq!(verdict(&[fault], theirs), "passed");
    assert_eq!(verdict(&["{meanwhile: {delete: cm/settings}}"], ""), "failed 3");
}

#[test]
fn another_writer_that_is_refused_gives_no_verdict() {
    let scenario = "steps:\n  - fault: {meanwhile: {delete: cm/other}}\n  - {apply: settings.yaml, expect: created}";
    Sandbox::new().play(scenario, "client-side").exits(2).says("case.yaml:2").says("the other writer was refused");
}

#[test]
fn a_fault_may_name_a_kind_that_the_scenario_defines() {
    let scenario = "steps:
  - create: crd.yaml
  - fault: {answer: 500, object: wd/demo}
  - {apply: widget.yaml, expect: error}";
    Sandbox::new().play(scenario, "server-side").exits(0);
}

#[test]
fn a_faulty_fault_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (fault, cause) in [
        ("{answer: 418}", "takes 409, 410, 429 or 500"),
        ("{times: 2}", "needs one of answer, meanwhile, discovery"),
        ("{answer: 500, times: 0}", "1 or more"),
        ("{answer: 500, verbs: [apply]}", "`verbs` takes get"),
        ("{answer: 500, verbs: []}", "`verbs` takes get"),
        ("{answer: 500, namespace: other}", "needs one of object, objects"),
        ("{answer: 500, object: nope/x}", "has no resource `nope`"),
        ("{discovery: late, object: cm/settings}", "takes only `times`"),
        ("{meanwhile: {apply: fewer.yaml}}", "unknown key `apply`"),
        ("{answer: 500}\n  - create: web.yaml", "right before the `apply`"),
    ] {
        let scenario = format!("steps:\n  - fault: {fault}\n  - {{apply: settings.yaml, expect: created}}");
        sandbox.play(&scenario, "client-side").exits(2).says("case.yaml:2").says(cause);
    }
}
