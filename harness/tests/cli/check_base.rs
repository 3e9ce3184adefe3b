//! `check --base`.

use crate::sandbox::{FEWER, Ran, SETTINGS, Sandbox, WEB};

const BUDGET: &str = "\
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
";

fn moved_selector() -> String {
    WEB.replace("app: web}", "app: other}")
}

#[test]
fn each_path_is_an_application_and_the_repository_is_only_read() {
    let sandbox =
        Sandbox::committed(&[("one/web.yaml", WEB), ("two/web.yaml", WEB), (".gitattributes", "* export-ignore\n")]);
    sandbox.write("two/web.yaml", moved_selector());
    let state = || (sandbox.git("--no-optional-locks diff"), std::fs::read(sandbox.path(".git/index")).unwrap());
    let before = state();
    let ran = sandbox.reapply("check --base main one two ./two/ --report out.json").exits(1);
    ran.says("refused  deployment.apps/web  spec.selector").says("in two\n").says("of 2 applications");
    let results = sandbox.results("out.json");
    assert_eq!(results[0], "one: deployment.apps/web client-side passed");
    assert!(results[1].starts_with("two: deployment.apps/web refused spec.selector") && results.len() == 2);
    assert_eq!(state(), before);
    assert_eq!(std::fs::read_dir(sandbox.path(".tmp")).unwrap().count(), 0);
}

#[test]
fn a_file_of_the_base_is_named_as_git_names_it_and_sarif_points_into_the_work_tree() {
    let sandbox = Sandbox::committed(&[("my app/it.yaml", SETTINGS)]);
    sandbox.write("my app/it.yaml", FEWER);
    let mut check = sandbox.command("check --base HEAD . --installed-with create --report ../out.sarif");
    Ran::of(check.current_dir(sandbox.path("my app"))).exits(1).says("  HEAD:my app/it.yaml:4\n");
    let place = &sandbox.json("out.sarif")["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "my%20app/it.yaml");
}

#[test]
fn only_a_warning_that_the_change_brings_fails() {
    let sandbox = Sandbox::committed(&[("app/budget.yaml", BUDGET)]);
    sandbox.write("app/budget.yaml", BUDGET.replace(": 1,", ": 2,"));
    sandbox
        .reapply("check --base HEAD app")
        .exits(0)
        .says("Already there in the base: 1 warning")
        .lacks("poddisruptionbudget");
    sandbox.write("app/other.yaml", BUDGET.replace("name: web", "name: other"));
    sandbox.reapply("check --base HEAD app").exits(1).says("never-settles  poddisruptionbudget.policy/other  spec");
}

#[test]
fn an_application_may_be_new_or_gone_but_not_misspelt() {
    let sandbox = Sandbox::committed(&[("gone/it.yaml", SETTINGS)]);
    std::fs::remove_dir_all(sandbox.path("gone")).unwrap();
    sandbox.write("added/web.yaml", WEB);
    sandbox.reapply("check --base HEAD added gone").exits(0).says("orphan  configmap/settings  in gone");
    sandbox.reapply("check --base HEAD added gnoe").exits(2).says("gnoe is neither in the work tree nor in the base");
}

#[test]
fn a_broken_application_hides_no_other() {
    let sandbox = Sandbox::committed(&[("one/web.yaml", WEB), ("two/web.yaml", WEB)]);
    sandbox.write("one/web.yaml", "a: [").write("two/web.yaml", moved_selector());
    let ran = sandbox.reapply("check --base HEAD one two --report out.md --baseline known.json --update-baseline");
    ran.exits(2).says("one: one/web.yaml:").says("refused  deployment.apps/web").says("1 more could not be checked");
    assert!(sandbox.read("out.md").starts_with("## reapply check: could not run"));
    assert!(!sandbox.path("known.json").exists());
}

#[test]
fn a_ref_is_never_an_option_and_a_bad_one_is_named() {
    let sandbox = Sandbox::committed(&[("app/web.yaml", WEB)]);
    for reference in ["nope", "--output=written", "--all", "HEAD:app", "HEAD..main"] {
        sandbox.reapply(&format!("check --base={reference} app")).exits(2).says("--base: ").says("git: ");
    }
    assert!(!sandbox.path("written").exists());
    let outside = Sandbox::new();
    outside.reapply("check --base HEAD web.yaml").exits(2).says("needs a git repository");
    Ran::of(sandbox.command("check --base HEAD app").arg(outside.path("web.yaml"))).exits(2).says("outside the repo");
    sandbox.reapply("check app").exits(2).says("give OLD and NEW");
}

#[test]
fn a_submodule_is_read_at_the_commit_that_the_base_has() {
    let sandbox = Sandbox::committed(&[]);
    sandbox.write("app/shared/web.yaml", WEB);
    for arguments in ["init -q .", "add .", "commit -qm one"] {
        sandbox.git(&format!("-C app/shared {arguments}"));
    }
    sandbox.git("add --no-warn-embedded-repo app");
    sandbox.git("commit -qm two");
    sandbox.write("app/shared/web.yaml", moved_selector());
    sandbox.reapply("check --base HEAD app").exits(1).says("refused  deployment.apps/web");
}
