//! `check` on kustomize overlays. Those tests that need the real program are run by `just charts`.

use crate::sandbox::{Sandbox, WEB};

const BASE: &str = "resources: [../base]\nnamePrefix: eu-\n";

fn with_base() -> Sandbox {
    let sandbox = Sandbox::new();
    let web = WEB.replace(", {containerPort: 53, protocol: UDP}", "");
    sandbox.write("base/web.yaml", web).write("base/kustomization.yaml", "resources: [web.yaml]");
    sandbox.write("old/kustomization.yaml", BASE);
    sandbox
}

#[test]
fn an_overlay_needs_kustomize_or_kubectl() {
    with_base().check_with(&[], "old old").exits(2).says("neither `kustomize` nor `kubectl` is found");
}

#[test]
fn what_is_remote_is_refused_before_any_program_runs() {
    let sandbox = with_base();
    for (kustomization, command) in [
        ("resources:\n- https://example.invalid/a.yaml", "kustomize localize base"),
        ("bases:\n- github.com/example/none/base?ref=v1", "kustomize localize base"),
        ("components:\n- git@example.invalid:a/b.git", "kustomize localize base"),
        ("patches:\n- path: https://example.invalid/a.yaml", "kustomize localize base"),
        (
            "helmCharts:\n- {name: db, version: 1.0.0, repo: 'https://example.invalid'}",
            "--untardir base/charts/db-1.0.0",
        ),
    ] {
        sandbox.write("base/kustomization.yaml", kustomization);
        sandbox
            .check_with(&[], "old old")
            .exits(2)
            .says("base/kustomization.yaml:2: ")
            .says("nothing is downloaded")
            .says(command);
    }
}

#[test]
#[ignore = "needs kustomize and kubectl"]
fn a_finding_points_at_the_kustomization_or_the_patch_that_sets_the_value() {
    let sandbox = with_base();
    let patch = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  selector: {matchLabels: {app: b}}\n  \
                 template: {metadata: {labels: {app: b}}}";
    sandbox.write("new/patch.yaml", patch);
    for (program, more, place) in [
        ("KUSTOMIZE", "labels:\n- pairs: {tier: a}\n  includeSelectors: true", "kustomization.yaml:4".to_owned()),
        ("KUBECTL", "patches: [{path: patch.yaml}]", "patch.yaml:5".to_owned()),
        (
            "KUSTOMIZE",
            &format!("patches:\n- patch: |\n    {}", patch.replace('\n', "\n    ")),
            "kustomization.yaml:9".to_owned(),
        ),
    ] {
        sandbox.write("new/kustomization.yaml", format!("{BASE}{more}"));
        sandbox.check_with(&[program], "old new/kustomization.yaml").exits(1);
        assert_eq!(sandbox.findings(), [format!("deployment.apps/eu-web refused spec.selector at new/{place}")]);
    }
}

#[test]
#[ignore = "needs kustomize"]
fn an_overlay_that_does_not_build_gives_kustomizes_message() {
    let sandbox = with_base();
    sandbox.write("new/kustomization.yaml", "resources: [missing.yaml]");
    sandbox.check_with(&["KUSTOMIZE"], "old new").exits(2).says("the overlay does not build").says("missing.yaml");
}
