use crate::sandbox::{FAILS, PASSES, Ran, Sandbox};

const RUN: &str = "run . --tool client-side --baseline known.json";

/// A baseline in which `good` passes and `bad` fails at step 3.
fn recorded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("good.yaml", PASSES).write("bad.yaml", FAILS).reapply(&format!("{RUN} --update-baseline")).exits(0);
    assert_eq!(sandbox.results("known.json"), ["bad client-side failed 3", "good client-side passed"]);
    sandbox
}

fn after_rewriting(name: &str, scenario: &str) -> Ran {
    recorded().write(name, scenario).reapply(RUN)
}

#[test]
fn a_known_failure_passes_the_gate_and_only_with_a_baseline() {
    let sandbox = recorded();
    sandbox.reapply(RUN).exits(0);
    sandbox.reapply("run . --tool client-side").exits(1);
    sandbox.reapply("run .").exits(1);
}

#[test]
fn the_gate_trips_on_a_new_failure() {
    after_rewriting("good.yaml", FAILS).exits(1).says("good with client-side on 1.34: new failure");
    after_rewriting("new.yaml", FAILS).exits(1).says("new with client-side on 1.34: new failure");
    after_rewriting("new.yaml", PASSES).exits(0);
}

#[test]
fn the_gate_trips_on_an_unexpected_pass() {
    after_rewriting("bad.yaml", PASSES).exits(1).says("unexpected pass (baseline: failed at step 3)");
}

#[test]
fn the_gate_trips_on_a_failure_at_another_step() {
    after_rewriting("bad.yaml", &PASSES.replace("created", "error")).exits(1).says("another step");
}

#[test]
fn the_gate_trips_on_a_pass_that_became_unsupported() {
    after_rewriting("good.yaml", &format!("{PASSES}requires: [prune]")).exits(1).says("now unsupported");
}

#[test]
fn a_filtered_or_sharded_update_changes_only_its_own_entries() {
    for part in ["--filter bad", "--shard 1/2"] {
        let sandbox = recorded();
        sandbox
            .write("good.yaml", FAILS)
            .write("bad.yaml", PASSES)
            .reapply(&format!("{RUN} --update-baseline {part}"))
            .exits(0);
        assert_eq!(sandbox.results("known.json"), ["bad client-side passed", "good client-side passed"]);
    }
}

#[test]
fn a_whole_update_drops_its_own_tools_stale_entries() {
    let sandbox = recorded();
    sandbox.reapply("run . --tool server-side --baseline known.json --update-baseline").exits(0);
    std::fs::remove_file(sandbox.path("bad.yaml")).unwrap();
    sandbox.reapply(&format!("{RUN} --update-baseline")).exits(0);
    assert_eq!(
        sandbox.results("known.json"),
        ["bad server-side failed 3", "good client-side passed", "good server-side passed"]
    );
}

#[test]
fn a_run_that_could_not_finish_leaves_the_baseline_alone() {
    let sandbox = recorded();
    let before = sandbox.read("known.json");
    sandbox.reapply(&format!("{RUN} --report ./known.json")).exits(2).says("would overwrite the baseline");
    sandbox
        .write("bad.yaml", "steps: [{assert: {gone: typo/x}}]")
        .reapply(&format!("{RUN} --update-baseline"))
        .exits(2);
    assert_eq!(sandbox.read("known.json"), before);
}

#[test]
fn a_gate_on_shards_needs_each_shard_of_one_run_once() {
    let sandbox = recorded();
    for (name, flags) in [("1", "1/2"), ("2", "2/2"), ("older", "2/2 --kubernetes 1.33"), ("third", "2/3")] {
        sandbox.reapply(&format!("{RUN} --shard {flags} --report {name}.json"));
    }
    sandbox.write("more.yaml", PASSES).reapply(&format!("{RUN} --shard 2/2 --report wider.json")).exits(0);
    sandbox.reapply("report 1.json --report joined.json").exits(0).says("not a whole run");
    let gate = |files: &str| sandbox.reapply(&format!("report {files} --baseline known.json"));
    for files in ["1.json", "joined.json", "1.json older.json", "1.json third.json", "1.json wider.json"] {
        gate(files).exits(2).says("shard 2/2 of client-side is missing");
    }
    gate("1.json 2.json 2.json").exits(2).says("shard 2/2 of client-side is given more than once");
    gate("2.json 1.json").exits(0);
    gate("2.json joined.json").exits(0);
}

#[test]
fn a_misspelt_filter_or_tag_is_refused_even_beside_one_that_matches() {
    for flags in ["--filter good --filter bda", "--filter good --tag bda"] {
        recorded().reapply(&format!("{RUN} {flags}")).exits(2).says("no scenario is selected by `bda`");
    }
}
