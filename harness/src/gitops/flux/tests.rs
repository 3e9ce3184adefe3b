//! Kustomizations, against what Flux's own Go module builds from them. `just record-flux-builds` records the answers.

use std::fs;
use std::path::Path;

use reapply_model::Edit;
use reapply_model::schema::Profile;
use reapply_model::value::{Value, json};

use crate::gitops::fleet::Fleet;
use crate::gitops::{PulledCharts, Surroundings};

/// The objects of `spec` over `files`, or null if it does not build.
fn ours(case: &Value) -> Value {
    let repository = tempfile::tempdir().unwrap();
    let mut spec = case["spec"].clone();
    spec.set("sourceRef", json!({"kind": "GitRepository", "name": "flux-system"})).fill("path", "app");
    let declaration = json!({"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization",
                             "metadata": {"name": "app"}, "spec": spec});
    for (path, text) in
        case["files"].as_object().unwrap().iter().chain([(&"root.yaml".into(), &declaration.to_string().into())])
    {
        let path = repository.path().join(path.as_str());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.text("")).unwrap();
    }
    let surroundings = Surroundings {
        model: crate::tool::named("flux-like").unwrap().unwrap(),
        repositories: [repository.path(); 2],
        root: Path::new("root.yaml"),
        remotes: &[],
        pulled: &PulledCharts::default(),
        profile: Profile::latest(),
        namespace: "default",
        cluster: &[],
        root_charts: Default::default(),
    };
    let Ok(fleet) = Fleet::follow(&surroundings, repository.path(), None) else { return Value::Null };
    fleet.build(|_| true).unwrap();
    let application = &fleet.applications[1];
    application.built().map_or(Value::Null, |built| {
        comparable(built.objects.iter().map(|it| &it.value), application.engine.namespace())
    })
}

/// In no order, and each with a namespace, as our build has them.
fn comparable<'a>(objects: impl Iterator<Item = &'a Value>, namespace: &str) -> Value {
    let mut objects: Vec<_> = objects.map(|it| it.clone().fill("metadata.namespace", namespace).take()).collect();
    objects.sort_by_key(Value::to_string);
    objects.into()
}

fn compare(needs_kustomize: bool) {
    let cases = include_str!("answers.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let cases: Vec<_> = cases.filter(|case| case.flag("kustomize") == needs_kustomize).collect();
    let differs = |case: &Value| {
        let namespace = case.at("spec.targetNamespace").as_str().unwrap_or("default");
        let theirs = if case.has("error") { Value::Null } else { comparable(case.list("objects").iter(), namespace) };
        let ours = ours(case);
        (ours != theirs)
            .then(|| format!("{}:\n  ours   {ours}\n  Flux's {theirs} {}", case["name"], case.text("error")))
    };
    let differences: Vec<_> = cases.iter().filter_map(differs).collect();
    assert!(!cases.is_empty() && differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn folders_are_read_and_variables_substituted_as_flux_does_it() {
    compare(false);
}

#[test]
#[ignore = "needs kustomize; `just gitops` runs it"]
fn overlays_are_built_as_flux_builds_them() {
    compare(true);
}
