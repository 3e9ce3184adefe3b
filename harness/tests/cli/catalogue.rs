use crate::sandbox::{Ran, Sandbox};

#[test]
fn a_fresh_install_shows_the_five_bugs_and_exits_0() {
    let sandbox = Sandbox::new();
    let ran = Ran::of(sandbox.command("run --tag founding --report out.json").env("PATH", "")).exits(0);
    let results = sandbox.results("out.json");
    for (bug, step) in [
        ("args-survive-create", 3),
        ("init-container-survives", 3),
        ("overlay-replaces-containers", 2),
        ("duplicate-env-deletes-variable", 4),
        ("crd-never-unchanged", 2),
    ] {
        assert!(results.contains(&format!("{bug} client-side failed {step}")), "{bug}: {results:?}");
        assert!(ran.stdout.contains(bug));
    }
}

#[test]
fn the_controls_of_the_five_bugs_pass() {
    let sandbox = Sandbox::new();
    let controls = [
        "args-go-after-apply",
        "init-container-goes",
        "overlay-merges-containers",
        "single-env-stays",
        "crd-unchanged-without-zero-value",
    ];
    let filters = controls.map(|name| format!("--filter {name}")).join(" ");
    sandbox.reapply(&format!("run {filters} --tool client-side --report out.json")).exits(0);
    assert!(controls.iter().all(|name| sandbox.results("out.json").contains(&format!("{name} client-side passed"))));
}

#[test]
fn a_failure_reads_at_a_glance_and_has_no_colour_in_a_pipe() {
    let ran = Sandbox::new().reapply("run --filter args-survive-create --tool client-side").exits(1).lacks("\u{1b}");
    ran.says("step 3: assert deployment/syncer  at scenarios/catalogue/founding/args-survive-create/scenario.yaml:9")
        .says("spec.template.spec.containers[name=sync].args")
        .says("wanted  absent")
        .says("found   [\"-rev=origin/pages\"]")
        .says("+        - -rev=origin/pages")
        .says("PATCH /apis/apps/v1/namespaces/default/deployments/syncer")
        .says("https://github.com/kubernetes/kubernetes/issues/22342");
}

#[test]
fn help_completions_and_schemas_print() {
    let sandbox = Sandbox::new();
    for command in ["", "run", "serve", "list", "report", "schema"] {
        sandbox.reapply(&format!("{command} --help")).exits(0).says("Example");
    }
    sandbox.reapply("completions bash").exits(0).says("--update-baseline");
    for (subject, key) in [("", "steps"), ("tool", "outcomes"), ("report", "results")] {
        let schema: serde_json::Value =
            serde_json::from_str(&sandbox.reapply(&format!("schema {subject}")).stdout).unwrap();
        assert!(schema["properties"][key].is_object(), "{subject}");
    }
}

#[test]
fn many_known_failures_get_a_line_each_and_the_five_bugs_come_last() {
    let ran = Sandbox::new().reapply("run --tag founding --tag ownership --tag lists").exits(0);
    let (listed, told) = ran.stdout.split_once("FAILED (known) args-survive-create").unwrap();
    assert!(listed.contains("  aggregated-rules-survive  ") && !listed.contains("wanted  "));
    assert!(told.contains("kubernetes/issues/58477") && !told.contains("aggregated-rules-survive"));
}
