//! `check` on charts. Those tests that need the real Helm are run by `just charts`.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::sandbox::{CLAIM, CRD, Ran, SETTINGS, Sandbox, WIDGET};

const HOOK: &str = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}
";
const TIERED: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-web
spec:
  selector:
    matchLabels:
      tier: {{ .Values.tier }}
  template:
    metadata: {labels: {tier: {{ .Values.tier }}}}
    spec: {containers: [{name: web, image: 'web:1'}]}
";
const RANDOM: &str = r#"{{- $live := lookup "v1" "Secret" .Release.Namespace "token" }}
apiVersion: v1
kind: Secret
metadata: {name: token}
data:
  key: {{ dig "data" "key" (randAlphaNum 16 | b64enc) $live }}
"#;
const TRIED: &str = "tried on a fork of the server, and worked";
const CRD_NAME: &str = "customresourcedefinition.apiextensions.k8s.io/widgets.example.com";

/// The program that `just charts` names in this variable.
pub fn program(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("{variable} is not set; run `just charts`"))
}

impl Sandbox {
    fn chart(&self, folder: &str, templates: &[&str]) -> &Self {
        for (index, template) in templates.iter().enumerate() {
            self.write(&format!("{folder}/templates/{index}.yaml"), template);
        }
        self.write(&format!("{folder}/Chart.yaml"), "apiVersion: v2\nname: app\nversion: 1.0.0\n")
    }

    /// `check`, with only the programs that these variables name on PATH.
    pub fn check_with(&self, programs: &[&str], arguments: &str) -> Ran {
        let folder = self.path(&format!(".bin-{}", programs.join("-")));
        if std::fs::create_dir(&folder).is_ok() {
            for path in programs.iter().map(|variable| program(variable)) {
                symlink(&path, folder.join(Path::new(&path).file_name().unwrap())).unwrap();
            }
        }
        let mut command = self.command(&format!("check --details --report out.json {arguments}"));
        Ran::of(command.env("PATH", folder).env("HOME", self.path("home")))
    }

    fn helm(&self, arguments: &str) -> Ran {
        self.check_with(&["HELM3"], arguments)
    }

    /// The last check's findings that are no notes, each as its name and its place.
    pub fn findings(&self) -> Vec<String> {
        let report = self.json("out.json");
        let failed = report["results"].as_array().unwrap().iter().filter(|result| result["status"] == "failed");
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        failed.map(|result| format!("{} at {}", text(&result["scenario"]), text(&result["details"]["at"]))).collect()
    }

    fn run_helm(&self, arguments: &str) {
        let mut helm = Command::new(program("HELM3"));
        helm.args(arguments.split(' ')).current_dir(self.path("")).env_clear().env("HOME", self.path("other-home"));
        Ran::of(&mut helm).exits(0);
    }
}

#[test]
fn a_chart_needs_helm() {
    let sandbox = Sandbox::new();
    sandbox.chart("app", &[SETTINGS]).check_with(&[], "app app").exits(2).says("`helm` is not found on PATH");
    sandbox.check_with(&[], "settings.yaml fewer.yaml --tool helm").exits(2).says("`helm` is not found on PATH");
}

#[test]
fn faulty_values_and_names_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.chart("app", &[SETTINGS]).write("list.yaml", "\n- a\n");
    sandbox.check_with(&[], "app app --values list.yaml").exits(2).says("list.yaml:2: expected a map");
    sandbox.check_with(&[], "app app --old-values none.yaml").exits(2).says("none.yaml: cannot read it");
    sandbox.check_with(&[], "app app --release=--debug").exits(2).says("Helm takes up to 53");
    sandbox.check_with(&[], "settings.yaml fewer.yaml --set a=b").exits(2).says("need a chart");
}

#[test]
#[ignore = "needs helm"]
fn the_chart_that_helm_creates_passes_and_nothing_is_left_behind() {
    let sandbox = Sandbox::new();
    sandbox.run_helm("create app");
    sandbox.run_helm("package app");
    std::fs::rename(sandbox.path("app"), sandbox.path("--app")).unwrap();
    for helm in ["HELM3", "HELM4"] {
        sandbox.check_with(&[helm], "-n shop -- app-0.1.0.tgz --app").exits(0);
        assert!(sandbox.results("out.json").contains(&"shop/service/release-name-app helm passed".to_owned()));
    }
    assert!(!sandbox.path("home").exists());
    assert_eq!(std::fs::read_dir(sandbox.path(".tmp")).unwrap().count(), 0);
}

#[test]
#[ignore = "needs helm"]
fn the_example_is_caught() {
    let sandbox = Sandbox::new();
    symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/charts"), sandbox.path("charts")).unwrap();
    sandbox.helm("charts/v1 charts/v2").exits(1).says("--cascade=orphan");
    assert_eq!(sandbox.findings(), ["statefulset.apps/db refused spec at charts/v2/templates/db.yaml:20"]);
}

#[test]
#[ignore = "needs helm"]
fn a_finding_points_at_the_value_that_changed() {
    let sandbox = Sandbox::new();
    sandbox.chart("app", &[TIERED]).write("a.yaml", "tier: front").write("b,c.yaml", "size: 1\ntier: back");
    sandbox.helm("app app --old-values a.yaml --values b,c.yaml --release shop").exits(1);
    assert_eq!(sandbox.findings(), ["deployment.apps/shop-web refused spec.selector at b,c.yaml:2"]);
    sandbox.helm("app app --old-values a.yaml --set tier=back --tool server-side").exits(1);
    assert_eq!(
        sandbox.findings(),
        ["deployment.apps/release-name-web refused spec.selector at app/templates/0.yaml:8"]
    );
}

#[test]
#[ignore = "needs helm"]
fn an_object_that_becomes_a_hook_is_lost_and_the_way_back_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.chart("object", &[SETTINGS]).chart("hook", &[HOOK]);
    sandbox.helm("object hook").exits(1).says("is a hook in NEW").says(TRIED);
    assert_eq!(sandbox.findings(), ["configmap/settings lost at hook/templates/0.yaml:1"]);
    sandbox.check_with(&["HELM4"], "hook object").exits(1).says("as a hook").says("--take-ownership").says(TRIED);
    assert_eq!(sandbox.findings(), ["configmap/settings refused at object/templates/0.yaml:1"]);
}

#[test]
#[ignore = "needs helm"]
fn hooks_run_to_their_end_and_revisions_may_differ() {
    let sandbox = Sandbox::new();
    let pod = "{restartPolicy: Never, containers: [{name: a, image: a}]}";
    let hook = "annotations: {helm.sh/hook: 'post-install,post-upgrade'}";
    let job = format!(
        "apiVersion: batch/v1\nkind: Job\nmetadata: {{name: a{{{{ randNumeric 9 }}}}, {hook}}}\nspec: {{template: {{spec: {pod}}}}}"
    );
    let pod = format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: a, {hook}}}\nspec: {pod}");
    sandbox.chart("app", &[&job, &pod, &SETTINGS.replace("one", "'r{{ .Release.Revision }}'")]);
    for helm in ["HELM3", "HELM4"] {
        sandbox.check_with(&[helm], "app app --explain").exits(0).says("helm-hook").says("helm-revision");
    }
}

#[test]
#[ignore = "needs helm"]
fn helm_does_not_upgrade_the_crds_folder() {
    let sandbox = Sandbox::new();
    sandbox.chart("old", &[WIDGET]).write("old/crds/a.yaml", CRD);
    sandbox.chart("new", &[&WIDGET.replace("size: 1", "size: 1, tier: a")]);
    sandbox.write("new/crds/a.yaml", CRD.replace("size:", "tier: {type: string}, size:"));
    sandbox.helm("old new").exits(1).says("-f new/crds/a.yaml").says(TRIED);
    assert!(
        sandbox.findings().contains(&"widget.example.com/demo lost spec.tier at new/templates/0.yaml:4".to_owned())
    );
    sandbox.check_with(&["HELM4"], "old new").exits(1).says("Helm reads crds/ only when it installs");
}

#[test]
#[ignore = "needs helm"]
fn a_crd_that_moves_to_the_crds_folder_is_deleted_and_the_way_back_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.chart("templated", &[CRD, WIDGET]).chart("folder", &[WIDGET]).write("folder/crds/a.yaml", CRD);
    sandbox.helm("templated folder").exits(1).says("moved from the templates to crds/").says(TRIED);
    sandbox.helm("folder templated").exits(1).says("OLD had this CRD in crds/");
    assert_eq!(sandbox.findings(), [format!("{CRD_NAME} refused at templated/templates/0.yaml:1")]);
}

#[test]
#[ignore = "needs helm"]
fn each_object_that_helm_does_not_own_is_named() {
    let sandbox = Sandbox::new();
    sandbox.chart("app", &[SETTINGS, &SETTINGS.replace("settings", "more")]);
    sandbox.helm("app app --installed-with client-side").exits(1).says("--take-ownership");
    assert_eq!(sandbox.findings().len(), 2);
}

#[test]
#[ignore = "needs helm"]
fn a_random_value_is_unstable_only_where_lookup_finds_nothing() {
    let sandbox = Sandbox::new();
    sandbox.chart("app", &[RANDOM]).helm("app app").exits(0);
    sandbox.helm("app app --tool argocd-like").exits(1);
    assert_eq!(sandbox.findings(), ["secret/token unstable-render data.key at app/templates/0.yaml:6"]);
}

#[test]
#[ignore = "needs helm"]
fn the_limit_on_a_release_counts_a_charts_files_but_not_those_of_our_wrapper() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(0));
    let large = SETTINGS.replace("one", &(0..700_000).map(|_| random.alphanumeric()).collect::<String>());
    sandbox.chart("old", &[SETTINGS]).chart("new", &[&large]).helm("old new").exits(1).says("at most 1 MiB");
    assert_eq!(sandbox.findings(), ["secret/sh.helm.release.v1.release-name.v2 refused data at new/Chart.yaml"]);
    // Helm takes no file of over 5 MiB, and `{{` would start an action.
    sandbox.write("large.yaml", format!("{large}{}", format!("# {}\n", "{{".repeat(2000)).repeat(1200)));
    sandbox.helm("settings.yaml large.yaml --tool helm").exits(0);
}

#[test]
#[ignore = "needs helm"]
fn a_stored_release_may_name_a_removed_api() {
    let sandbox = Sandbox::new();
    let budget = r#"apiVersion: policy/{{ .Capabilities.APIVersions.Has "policy/v1beta1" | ternary "v1beta1" "v1" }}
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}"#;
    sandbox.chart("app", &[budget]).helm("app app").exits(0);
    sandbox.helm("app app --old-kubernetes 1.21").exits(1).says("policy/v1beta1").says("helm mapkubeapis release-name");
}

#[test]
#[ignore = "needs helm"]
fn an_invalid_object_and_an_unknown_kind_do_not_hide_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.chart("old", &[TIERED, WIDGET]).write("old/values.yaml", "tier: front");
    sandbox
        .chart("new", &[TIERED, WIDGET, &SETTINGS.replace("settings", "No_Name")])
        .write("new/values.yaml", "tier: back");
    sandbox.helm("old new").exits(1);
    let findings = sandbox.findings().join("\n");
    for wanted in
        ["configmap/No_Name invalid", "widget.example.com/demo unchecked", "refused spec.selector at new/values.yaml:1"]
    {
        assert!(findings.contains(wanted) && findings.lines().count() == 3, "{findings}");
    }
}

#[test]
#[ignore = "needs helm"]
fn a_chart_that_does_not_render_gives_helms_message() {
    let sandbox = Sandbox::new();
    sandbox.chart("good", &[SETTINGS]).chart("bad", &["\n{{ required \"tier is missing\" .Values.tier }}"]);
    sandbox.helm("good bad").exits(2).says("bad/templates/0.yaml:2: the chart does not render").says("tier is missing");
    sandbox.write("none.tgz", "text").helm("good none.tgz").exits(2).says("none.tgz: the chart does not render");
}

#[test]
#[ignore = "needs helm"]
fn a_dependency_is_never_fetched_but_old_may_borrow_that_of_new() {
    let sandbox = Sandbox::new();
    let chart = "apiVersion: v2\nname: a\nversion: 1.0.0\ndependencies: [{name: app, version: 1.0.0, repository: 'file://../db'}]";
    sandbox.chart("db", &[SETTINGS]).write("old/Chart.yaml", chart).write("new/Chart.yaml", chart);
    sandbox.helm("old new").exits(2).says("run `helm dependency build old`");
    sandbox.run_helm("package db --destination new/charts");
    sandbox.helm("old new").exits(0);
    assert!(!sandbox.path("old/charts").exists());
}

#[test]
#[ignore = "needs helm"]
fn a_dump_is_upgraded_as_its_release_with_or_without_helms_secrets() {
    let (sandbox, server, _listener) = Sandbox::with_server();
    sandbox.chart("old", &[TIERED, SETTINGS, CLAIM]).chart("new", &[TIERED, crate::sandbox::FEWER]);
    sandbox.run_helm("install shop old --kubeconfig k --set tier=front");
    let dump = |path: &str| format!("---\n{}\n", server.get(path).unwrap());
    let core = |path: &str| dump(&format!("/api/v1/namespaces/default/{path}"));
    let web = dump("/apis/apps/v1/namespaces/default/deployments/shop-web");
    sandbox.write("dump.yaml", web + &core("configmaps/settings") + &core("persistentvolumeclaims/data"));
    sandbox.write("release.yaml", core("secrets/sh.helm.release.v1.shop.v1"));
    for (arguments, is_inferred) in [("--live release.yaml", false), ("--set tier=front", true)] {
        let ran = sandbox.helm(&format!("dump.yaml new {arguments}")).exits(1);
        assert_eq!((ran.stdout + &ran.stderr).contains("its manifest is inferred"), is_inferred);
        assert_eq!(sandbox.findings(), ["persistentvolumeclaim/data destroyed at dump.yaml:6"]);
    }
}

#[test]
#[ignore = "needs helm"]
fn plain_manifests_are_installed_and_upgraded_as_one_release_in_the_given_namespace() {
    Sandbox::new().helm("settings.yaml fewer.yaml --tool helm --namespace shop").exits(0);
}
