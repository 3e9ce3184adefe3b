//! `check --base` on a cluster's root. Charts and overlays need the real programs, so `just gitops` has those.

use std::fs;

use crate::sandbox::{CLAIM, CRD, Ran, SETTINGS, Sandbox, WEB, WIDGET};

const URL: &str = "https://git.example.test/fleet.git";
const FINALIZER: &str = "finalizers: [resources-finalizer.argocd.argoproj.io]";
const DESTROYED: &str = "destroyed  persistentvolumeclaim/data";

/// It prunes the folder of its own name.
fn kustomization(name: &str, more: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}, namespace: flux-system}}
spec:\n  path: ./{name}\n  prune: true\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n  {more}\n"
    )
}

fn application(name: &str, metadata: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}, namespace: argocd, {metadata}}}
spec:\n  destination: {{server: 'https://kubernetes.default.svc', namespace: default}}
  syncPolicy: {{automated: {{prune: true}}}}\n  source: {{repoURL: '{URL}', path: {name}}}\n"
    )
}

impl Sandbox {
    fn edit(&self, name: &str, from: &str, to: &str) -> &Self {
        assert!(self.read(name).contains(from), "{name} has no {from}");
        self.write(name, self.read(name).replace(from, to))
    }

    fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    fn rename(&self, from: &str, to: &str) -> &Self {
        self.write(to, self.read(from)).remove(from)
    }

    fn check(&self, tool: &str) -> Ran {
        self.reapply(&format!("check --base HEAD cluster --tool {tool}"))
    }
}

fn flux(db: &str) -> Sandbox {
    let (db, web) = (kustomization("db", db), kustomization("web", ""));
    let objects = [("db/claim.yaml", CLAIM), ("db/settings.yaml", SETTINGS), ("web/web.yaml", WEB)];
    Sandbox::committed(&[&[("cluster/db.yaml", &*db), ("cluster/web.yaml", &web)][..], &objects].concat())
}

#[test]
fn only_the_applications_that_the_change_reaches_are_checked() {
    let repository = flux("");
    repository
        .check("flux-like")
        .exits(0)
        .says("2 applications: 0 checked, 2 untouched, 0 unchecked")
        .says("0 objects");
    repository.edit("web/web.yaml", "app: web", "app: other");
    repository.check("flux-like").exits(1).says("1 checked, 1 untouched").says("spec.selector").says("web/web.yaml:6");
}

#[test]
fn a_kustomization_that_is_dropped_or_renamed_deletes_what_it_prunes() {
    flux("")
        .remove("cluster/db.yaml")
        .check("flux-like")
        .exits(1)
        .says(DESTROYED)
        .says("drops Kustomization flux-system/db");
    let renamed = flux("").edit("cluster/db.yaml", "name: db", "name: data").check("flux-like");
    renamed.exits(1).says(DESTROYED).says("becomes Kustomization flux-system/data").says("cluster/db.yaml:3");
    for safeguard in ["deletionPolicy: Orphan", "suspend: true"] {
        flux(safeguard).remove("cluster/db.yaml").check("flux-like").exits(0).says("nothing deletes its objects");
        flux(safeguard).edit("cluster/db.yaml", "name: db", "name: data").check("flux-like").exits(0);
    }
}

#[test]
fn a_claim_moves_safely_only_if_its_old_application_waits_for_the_new_one() {
    let moved = |db: &str| flux(db).rename("db/claim.yaml", "web/claim.yaml").check("flux-like");
    moved("").exits(1).says(DESTROYED).says("It moves from Kustomization flux-system/db");
    moved("dependsOn: [{name: web}]").exits(0).says("2 checked");
    flux("").rename("db/settings.yaml", "web/settings.yaml").check("flux-like").exits(0);
}

#[test]
fn deletion_cascades_through_applications_of_applications() {
    let nested = |metadata: &str| {
        let (team, db) = (application("team", FINALIZER), application("db", metadata));
        let files = [
            ("cluster/team.yaml", &*team),
            ("cluster/keep.yaml", SETTINGS),
            ("team/db.yaml", &db),
            ("db/claim.yaml", CLAIM),
        ];
        Sandbox::committed(&files).remove("cluster/team.yaml").check("argocd-like")
    };
    nested(FINALIZER).exits(1).says(DESTROYED).says("Application argocd/team is deleted").says("cluster/team.yaml");
    nested("").exits(0).says("orphan");
    nested(&format!("{FINALIZER}, annotations: {{argocd.argoproj.io/sync-options: Delete=false}}")).exits(0);
}

#[test]
fn a_crd_of_one_application_serves_another() {
    let (crds, apps) = (kustomization("crds", ""), kustomization("apps", ""));
    let files =
        [("cluster/a.yaml", &*apps), ("cluster/b.yaml", &crds), ("crds/crd.yaml", CRD), ("apps/widget.yaml", WIDGET)];
    let repository = Sandbox::committed(&files);
    repository
        .edit("apps/widget.yaml", "size: 1", "size: 2")
        .check("flux-like")
        .exits(0)
        .says("1 checked, 1 untouched");
    repository
        .edit("apps/widget.yaml", "size: 2", "size: large")
        .check("flux-like")
        .exits(1)
        .says("apps/widget.yaml:4");
    Sandbox::committed(&files)
        .remove("cluster/b.yaml")
        .check("flux-like")
        .exits(1)
        .says("with widget.example.com/demo");
}

#[test]
fn a_finding_points_at_the_variable_that_changed() {
    let web = kustomization("web", "postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}");
    let settings =
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: flux-system}\ndata:\n  APP: front\n";
    let (uses, shared) = (WEB.replace("app: web", "app: '${APP}'"), kustomization("shared", ""));
    let files = [
        ("cluster/web.yaml", &*web),
        ("cluster/shared.yaml", &shared),
        ("shared/a.yaml", settings),
        ("web/web.yaml", &uses),
    ];
    Sandbox::committed(&files)
        .edit("shared/a.yaml", "front", "back")
        .check("flux-like")
        .exits(1)
        .says("refused")
        .says("shared/a.yaml:5");
}

#[test]
fn a_variable_from_a_secret_that_is_not_there_is_unchecked_once_the_change_reaches_it() {
    let web = kustomization("web", "postBuild: {substituteFrom: [{kind: Secret, name: private}]}");
    let uses = SETTINGS.replace("one", "'${TOKEN}'");
    let repository =
        Sandbox::committed(&[("cluster/web.yaml", &web), ("web/web.yaml", WEB), ("web/settings.yaml", &uses)]);
    repository.edit("web/web.yaml", "web:1", "web:2").check("flux-like").exits(0);
    let ran = repository.edit("web/settings.yaml", "two", "three").check("flux-like").exits(1);
    ran.says("unchecked  configmap/settings").says("${TOKEN}, from Secret flux-system/private").says("1 unchecked");
}

#[test]
fn what_is_not_modelled_is_unchecked_by_name_once_the_change_reaches_it() {
    let set = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: all, namespace: argocd}
spec: {generators: [{git: {directories: [{path: 'w*'}]}}], template: {spec: {source: {path: '{{path}}'}}}}\n";
    let web = application("web", "");
    for (declaration, words) in [
        (set.to_owned(), "ApplicationSet all"),
        (web.replace("path: web", "path: web, plugin: {name: vault}"), "plugin vault"),
        (web.replace("fleet.git", "other.git"), "git remote add"),
    ] {
        let repository = Sandbox::committed(&[("cluster/a.yaml", &declaration), ("web/web.yaml", WEB)]);
        repository.check("argocd-like").exits(0).says("0 unchecked");
        repository
            .edit("web/web.yaml", "web:1", "web:2")
            .check("argocd-like")
            .exits(1)
            .says("unchecked  argocd/")
            .says(words);
    }
    let pinned = Sandbox::committed(&[
        ("cluster/a.yaml", &web.replace("path:", "targetRevision: v1.0.0, path:")),
        ("web/web.yaml", WEB),
    ]);
    pinned.edit("web/web.yaml", "web:1", "web:2").check("argocd-like").exits(0);
    pinned.edit("cluster/a.yaml", "v1.0.0", "v1.1.0").check("argocd-like").exits(1).says("the revision v1.1.0");
    let bucket =
        flux("").edit("cluster/web.yaml", "GitRepository, name: flux-system", "Bucket, name: files").check("flux-like");
    bucket.exits(1).says("unchecked  flux-system/kustomization").says("Bucket flux-system/files");
    flux("dependsOn: [{name: web}]")
        .remove("cluster/web.yaml")
        .check("flux-like")
        .exits(1)
        .says("Correct its `dependsOn`");
}

#[test]
fn the_charts_to_pull_are_listed_for_both_sides() {
    let chart = application("web", "")
        .replace("path: web", "chart: web, targetRevision: 1.0.0")
        .replace(URL, "https://charts.example.test");
    let repository = Sandbox::committed(&[("cluster/web.yaml", &chart)]);
    repository.edit("cluster/web.yaml", "1.0.0", "'>=2 <3'").check("argocd-like").exits(1).says("helm pull web");
    let pull =
        |version| format!("helm pull web --repo https://charts.example.test --version {version} --destination here\n");
    let listed = repository.check("argocd-like --charts here --list-charts").exits(0).stdout;
    assert_eq!(listed, format!("mkdir -p here\n{}{}", pull("'>=2 <3'"), pull("1.0.0")));
}

#[test]
fn a_cycle_and_a_path_out_of_the_repository_are_errors() {
    let cycle = flux("dependsOn: [{name: web}]")
        .write("cluster/web.yaml", kustomization("web", "dependsOn: [{name: db}]"))
        .check("flux-like");
    cycle.exits(2).says(
        "a cycle of applications: Kustomization flux-system/db depends on Kustomization flux-system/web depends on",
    );
    let nested = flux("")
        .write("db/in.yaml", kustomization("in", ""))
        .write("in/db.yaml", kustomization("db", ""))
        .check("flux-like");
    nested.exits(2).says("in/db.yaml:1: a cycle of applications").says("flux-system/in deploys");
    flux("")
        .edit("cluster/web.yaml", "./web", "./web/../../web")
        .check("flux-like")
        .exits(2)
        .says("leaves the repository");
    let (linked, outside) = (flux(""), Sandbox::new());
    std::os::unix::fs::symlink(outside.path("web.yaml"), linked.path("db/link.yaml")).unwrap();
    linked.check("flux-like").exits(2).says("`db/link.yaml` leaves the repository");
    flux("")
        .edit("cluster/web.yaml", "./web", "./none")
        .check("flux-like")
        .exits(2)
        .says("cluster/web.yaml:1")
        .says("no folder `./none`");
}

#[test]
fn a_root_may_keep_itself_in_sync_and_then_says_whether_it_prunes() {
    let bootstrapped = |prunes: &str| {
        let own = kustomization("flux-system", "").replace("./flux-system", "./cluster").replace("true", prunes);
        let files =
            [("cluster/sync.yaml", &*own), ("cluster/db.yaml", &kustomization("db", "")), ("db/claim.yaml", CLAIM)];
        Sandbox::committed(&files).remove("cluster/db.yaml").check("flux-like")
    };
    bootstrapped("true").exits(1).says(DESTROYED);
    bootstrapped("false").exits(0);
}

#[test]
fn an_artifact_that_is_copied_from_the_repository_is_followed() {
    let generator = "apiVersion: source.extensions.fluxcd.io/v1beta1\nkind: ArtifactGenerator
metadata: {name: all, namespace: flux-system}\nspec:\n  sources: [{alias: repo, kind: GitRepository, name: flux-system}]
  artifacts: [{name: apps, copy: [{from: '@repo/deep/down/**', to: '@artifact/web/'}]}]\n";
    let web = kustomization("web", "").replace("GitRepository, name: flux-system", "ExternalArtifact, name: apps");
    let repository =
        Sandbox::committed(&[("cluster/a.yaml", &web), ("cluster/b.yaml", generator), ("deep/down/web.yaml", WEB)]);
    repository
        .edit("deep/down/web.yaml", "app: web", "app: other")
        .check("flux-like")
        .exits(1)
        .says("deep/down/web.yaml:6");
}

#[test]
fn each_destination_has_a_server_of_its_own() {
    let elsewhere = application("two", "").replace("kubernetes.default.svc", "other.example.test");
    let files = [
        ("cluster/a.yaml", &*application("one", "")),
        ("cluster/b.yaml", &elsewhere),
        ("one/web.yaml", WEB),
        ("two/web.yaml", WEB),
    ];
    Sandbox::committed(&files)
        .edit("one/web.yaml", "app: web", "app: other")
        .check("argocd-like")
        .exits(1)
        .says("one/web.yaml:6");
}

#[test]
fn a_base_that_does_not_build_can_be_mended_and_holds_up_no_other_change() {
    let files = [
        ("cluster/db.yaml", &*kustomization("db", "")),
        ("cluster/web.yaml", &kustomization("web", "")),
        ("web/web.yaml", WEB),
    ];
    let repository = Sandbox::committed(&files);
    repository.edit("web/web.yaml", "web:1", "web:2").check("flux-like").exits(0).says("does not build in the base");
    repository.write("db/claim.yaml", CLAIM).check("flux-like").exits(0).says("2 checked");
}
