//! `argocd-like`, `flux-like`, the flags that tune the built-in tools, and `destroyed`.

use crate::sandbox::{CLAIM, CRD, FEWER, SETTINGS, Sandbox, WEB, WIDGET, check};

const NAMESPACE: &str = "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n";
const JOB: &str = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: migrate}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:1'}]}}}\n";
const FLUX: &str = "kustomize.toolkit.fluxcd.io";
const OPTIONS: &str = "argocd.argoproj.io/sync-options";

fn annotated(object: &str, annotation: &str) -> String {
    object.replacen("metadata: {", &format!("metadata: {{annotations: {{{annotation}}}, "), 1)
}

#[test]
fn a_tool_that_prunes_destroys_a_renamed_claim() {
    let renamed = CLAIM.replace("name: data", "name: data-2");
    for tool in ["flux-like", "argocd-like", "server-side --prune", "client-side --prune"] {
        check(&[CLAIM], &[&renamed], &format!("--tool {tool}")).exits(1).says("destroyed  persistentvolumeclaim/data");
    }
    check(&[CLAIM], &[&renamed], "--tool server-side").exits(0).says("orphan");
}

#[test]
fn an_annotation_against_pruning_counts_once_it_is_on_the_live_object() {
    for (tool, mark) in
        [("flux-like", format!("{FLUX}/prune: disabled")), ("argocd-like", format!("{OPTIONS}: Prune=false"))]
    {
        check(&[SETTINGS, CLAIM], &[SETTINGS], &format!("--tool {tool}")).exits(1).says(&mark);
        check(&[SETTINGS, &annotated(CLAIM, &mark)], &[SETTINGS], &format!("--tool {tool}")).exits(0).says("orphan");
    }
    let kept_by_helm = annotated(CLAIM, "helm.sh/resource-policy: keep");
    check(&[SETTINGS, &kept_by_helm], &[SETTINGS], "--tool argocd-like").exits(1).says("destroyed");
}

#[test]
fn a_namespace_or_a_crd_is_destroyed_with_what_lives_in_it() {
    let inside = CLAIM.replace("name: data", "name: data, namespace: shop");
    let ran = check(&[NAMESPACE, &inside], &[&inside], "--tool flux-like").exits(1);
    ran.says("destroyed  namespace/shop")
        .says("with persistentvolumeclaim/data")
        .says("destroyed  shop/persistentvolumeclaim/data");
    for tool in ["flux-like", "server-side --prune"] {
        let ran = check(&[CRD, WIDGET, SETTINGS], &[SETTINGS], &format!("--tool {tool}")).exits(1);
        ran.says("destroyed  customresourcedefinition").says("with widget.example.com/demo");
    }
}

#[test]
fn no_remedy_advises_deleting_a_claim() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: db}
spec: {containers: [{name: db, image: db}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}\n";
    let other_mode = CLAIM.replace("ReadWriteOnce", "ReadWriteMany");
    for ran in [
        check(&[CLAIM, pod], &[pod], "").says("still in use, by pod/db"),
        check(&[CLAIM], &[&other_mode], "").says("refused"),
    ] {
        let remedy = ran.stdout.split_once("remedy").unwrap().1.to_lowercase();
        assert!(!remedy.contains("delete"), "{remedy}");
    }
}

#[test]
fn forcing_makes_an_object_anew_which_destroys_a_claim() {
    for (tool, mark) in
        [("flux-like", format!("{FLUX}/force: enabled")), ("argocd-like", format!("{OPTIONS}: Force=true"))]
    {
        let (flags, next) = (format!("--tool {tool}"), JOB.replace("migrate:1", "migrate:2"));
        check(&[JOB], &[&next], &flags).exits(1).says("refused");
        check(&[JOB], &[&annotated(&next, &mark)], &flags).exits(0);
        let other_mode = annotated(&CLAIM.replace("ReadWriteOnce", "ReadWriteMany"), &mark);
        check(&[CLAIM], &[&other_mode], &flags).exits(1).says("destroyed");
    }
}

#[test]
fn what_flux_is_told_to_skip_is_not_written_and_is_no_finding() {
    for mark in ["reconcile: disabled", "ssa: Ignore", "ssa: IfNotPresent"] {
        let (sandbox, skipped) = (Sandbox::new(), annotated(FEWER, &format!("{FLUX}/{mark}")));
        sandbox.write("skipped.yaml", &skipped);
        let steps = "steps:\n- apply: settings.yaml\n- apply: skipped.yaml\n- assert: {object: cm/settings, fields: {data.b: two}}\n";
        sandbox.play(steps, "flux-like").exits(0);
        check(&[SETTINGS], &[&skipped], "--tool flux-like --explain").exits(0).says("left-alone");
    }
}

#[test]
fn argo_cd_makes_a_hook_anew_and_stops_at_a_wave_that_fails() {
    for hook in
        ["argocd.argoproj.io/hook: PreSync", "helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: hook-succeeded"]
    {
        let job = annotated(JOB, hook);
        check(&[SETTINGS, &job], &[FEWER, &job.replace("migrate:1", "migrate:2")], "--tool argocd-like").exits(0);
    }
    let sandbox = Sandbox::new();
    let later = annotated(FEWER, "argocd.argoproj.io/sync-wave: '1'");
    sandbox.write("next.yaml", format!("{later}---\n{}", WEB.replace("app: web", "app: other")));
    let steps = "steps:\n- apply: [settings.yaml, web.yaml]\n- apply: next.yaml\n  expect: {error: immutable}
- assert: {object: cm/settings, fields: {data.b: two}}\n";
    sandbox.play(steps, "argocd-like").exits(0);
}

#[test]
fn the_flags_tune_server_side_apply_and_are_refused_where_they_mean_nothing() {
    let next = SETTINGS.replace("one", "three");
    let taken_over =
        |flags: &str| check(&[SETTINGS], &[&next], &format!("--installed-with flux-like --tool server-side {flags}"));
    taken_over("").exits(1).says("kustomize-controller");
    taken_over("--force-conflicts").exits(0);
    taken_over("--field-manager kustomize-controller").exits(0);
    check(&[SETTINGS], &[&next], "--force-conflicts").exits(2).says("use --tool server-side");
    check(&[SETTINGS], &[&next], "--tool reference --field-manager me").exits(2).says("and not reference");
}

#[test]
fn the_models_are_called_models() {
    for tool in ["flux-like", "argocd-like"] {
        check(&[SETTINGS], &[FEWER], &format!("--tool {tool}")).exits(0).says("a model");
        Sandbox::new().play(crate::sandbox::PASSES, tool).exits(0).says("a model");
        Sandbox::new().reapply("list --tools").says(&format!("{tool}, a model"));
    }
}
