//! Files as format 1 first had them. They are never edited: every later version must read them the same way.

use crate::sandbox::{Ran, Sandbox};

#[test]
fn stored_scenarios_and_a_stored_tool_file_give_the_stored_baseline() {
    let (sandbox, stored) = (Sandbox::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1"));
    let run = "run scenarios --tool client-side --tool tool.yaml --kubernetes 1.34 --baseline baseline.json --report";
    Ran::of(sandbox.command(run).arg(sandbox.path("now.json")).current_dir(stored)).exits(0);
    assert_eq!(sandbox.results("now.json"), sandbox.results(&format!("{stored}/baseline.json")));
}

/// Version 0.1.0 wrote what is in this folder from `old.yaml` and `new.yaml`: `found/` and `check.json` by the `check` of
/// the next test, `run.json` by the `run` of the one after it, and `tool.yaml` by `list --tools`.
const WRITTEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1/written");

#[test]
fn a_written_check_baseline_knows_each_finding() {
    let sandbox = Sandbox::new();
    let check = "check old.yaml new.yaml --installed-with create --kubernetes 1.34 --baseline check.json --report";
    Ran::of(sandbox.command(check).arg(sandbox.path("now.json")).current_dir(WRITTEN)).exits(0);
    assert_eq!(sandbox.results("now.json"), sandbox.results(&format!("{WRITTEN}/check.json")));
}

#[test]
fn saved_scenarios_give_the_written_run_baseline() {
    let sandbox = Sandbox::new();
    let run = "run found --tool client-side --baseline run.json --report";
    Ran::of(sandbox.command(run).arg(sandbox.path("now.json")).current_dir(WRITTEN)).exits(0);
    assert_eq!(sandbox.results("now.json"), sandbox.results(&format!("{WRITTEN}/run.json")));
}

#[test]
fn written_baselines_pass_through_report_whole() {
    let sandbox = Sandbox::new();
    for name in ["check.json", "run.json"] {
        let mut report = sandbox.command(&format!("report {name} --baseline {name} --report"));
        Ran::of(report.arg(sandbox.path("now.json")).current_dir(WRITTEN)).exits(0);
        assert_eq!(sandbox.read("now.json"), sandbox.read(&format!("{WRITTEN}/{name}")));
    }
}

#[test]
fn a_printed_tool_file_runs_its_command_in_its_scaffold() {
    let sandbox = Sandbox::new();
    // `sh upgrade ...` runs the file of that name, which stands in for Helm.
    let stand_in = format!("files:\n  upgrade: echo \"$@\" chart/*/* >'{}'\n", sandbox.path("called").display());
    let file = sandbox.read(&format!("{WRITTEN}/tool.yaml")).replace("[helm, upgrade", "[sh, upgrade");
    sandbox.write("tool.yaml", file.replace("[helm, version", "[echo, version").replace("files:\n", &stand_in));
    sandbox.play(crate::sandbox::PASSES, "tool.yaml");
    let called = sandbox.read("called");
    assert!(called.starts_with("--install main /") && called.contains("chart/templates/objects.yaml"), "{called}");
    assert!(called.contains("/chart --namespace default chart/objects/"), "{called}");
}
