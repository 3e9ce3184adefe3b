//! From one of Flux's or Argo CD's objects to an application.

use std::collections::BTreeSet;
use std::path::Path;

use reapply_model::Edit;
use reapply_model::value::{Value, json};

use super::application::{Application, Declares, Gap, Name};
use super::build::Part;
use super::engine::Engine;
use super::flux::{helm_release, kustomization, source};
use super::reader::Reader;
use super::tree::{self, Tree};
use super::{argocd, overlay};
use crate::input::{InputError, Manifest};

/// Parts of a spec that bear on when and how patiently it is applied, and not on what is.
const TIMING: &str = "interval retryInterval timeout wait healthChecks healthCheckExprs suspend dependsOn test rollback \
    uninstall maxHistory install.remediation upgrade.remediation install.strategy upgrade.strategy chart.spec.interval \
    syncPolicy.retry syncPolicy.automated.selfHeal revisionHistoryLimit info project";

/// `doubt` says why the declaration is not known in full.
pub(super) fn application(reader: &mut Reader, declaration: &Manifest, doubt: Option<&Gap>) -> Application {
    let (spec, name, namespace) = (&declaration.value["spec"], reader.name.clone(), reader.surroundings.namespace);
    let mut essence = spec.clone();
    TIMING.split_whitespace().for_each(|path| drop(essence.remove_at(path)));
    for action in ["install", "upgrade"] {
        if essence[action] == json!({}) {
            essence.remove_at(action);
        }
    }
    reader.inputs.facts.push(essence);
    reader.gaps.extend(doubt.cloned());
    let kubeconfig = ["secretRef", "configMapRef"].map(|key| spec["kubeConfig"][key].text("name")).concat();
    let (engine, cluster, recipe) = match Declares::of(&declaration.id) {
        Some(Declares::Kustomization) => {
            (kustomization::engine(&name, spec, namespace), kubeconfig, kustomization::recipe(reader, spec))
        }
        Some(Declares::HelmRelease) => {
            let recipe = helm_release::recipe(reader, spec);
            (helm_release::engine(&name, spec, &reader.recipe.chart_name), kubeconfig, recipe)
        }
        Some(Declares::Application) => {
            let engine = argocd::engine(&declaration.value, namespace);
            let recipe = argocd::recipe(reader, spec, engine.namespace());
            (engine, argocd::cluster(spec).to_owned(), recipe)
        }
        Some(Declares::Generator) | None => (generator(reader, declaration), String::new(), Ok(())),
    };
    // A stand-in for a variable is no folder's name.
    let recipe = recipe.or_else(|error| doubt.map(|_| reader.recipe = Default::default()).ok_or(error));
    let depends_on = spec.list("dependsOn").iter().map(|other| name.referred(other)).collect();
    Application { declaration: Some(declaration.clone()), depends_on, cluster, ..finished(reader, engine, recipe) }
}

/// The root, where no object says how it is applied. It is taken to prune.
pub(super) fn root(reader: &mut Reader, path: &Path) -> Application {
    let (tree, namespace) = (source::filtered(reader, None), reader.surroundings.namespace);
    let engine = match reader.surroundings.is_flux() {
        true => {
            let name =
                Name { name: source::BOOTSTRAP.to_owned(), namespace: source::BOOTSTRAP.to_owned(), ..Name::default() };
            kustomization::engine(&name, &json!({"prune": true}), namespace)
        }
        false => argocd::engine(
            &json!({"metadata": {"name": "root"}, "spec": {"syncPolicy": {"automated": {"prune": true}}}}),
            namespace,
        ),
    };
    let recipe = if tree.is_file(path) {
        reader.files(&tree, [path.to_owned()]).map(|files| reader.recipe.parts.push(Part::Manifests(files)))
    } else if !tree.is_folder(path) {
        Ok(())
    } else if reader.surroundings.is_flux() {
        kustomization::of_folder(reader, &tree, path, &Value::Null)
    } else {
        let side = usize::from(reader.repository == reader.surroundings.repositories[1]);
        let source = match tree.is_file(&path.join("Chart.yaml")) {
            true => reader.surroundings.root_charts[side].clone(),
            false => json!({"directory": {"recurse": true}}),
        };
        reader.inputs.facts.push(source.clone());
        argocd::source::of_folder(reader, &tree, path, &source, (&[], namespace))
    };
    finished(reader, engine, recipe)
}

/// Whether `declaration` is the one that keeps the root at `path` in sync.
pub(super) fn is_of_root(reader: &mut Reader, declaration: &Manifest, path: &Path) -> bool {
    let (spec, is_at) =
        (&declaration.value["spec"], |it: &Value| tree::join(Path::new(""), it.text("path")).as_deref() == Some(path));
    match Declares::of(&declaration.id) {
        Some(Declares::Kustomization) if is_at(spec) => {
            let source = Name::of(&declaration.id).referred(&spec["sourceRef"]);
            source::tree(reader, &source, "").is_some_and(|tree| tree.copies.is_none())
        }
        Some(Declares::Application) => {
            argocd::sources(spec).iter().any(|it| it.has("path") && is_at(it) && reader.is_ours(it.text("repoURL")))
        }
        _ => false,
    }
}

fn finished(reader: &mut Reader, engine: Engine, read: Result<(), InputError>) -> Application {
    Application {
        name: reader.name.clone(),
        declaration: None,
        parent: None,
        depends_on: Vec::new(),
        cluster: String::new(),
        engine,
        inputs: std::mem::take(&mut reader.inputs),
        suppliers: std::mem::take(&mut reader.suppliers),
        gaps: std::mem::take(&mut reader.gaps),
        omissions: std::mem::take(&mut reader.omissions),
        recipe: read.map(|()| std::mem::take(&mut reader.recipe)),
        has_escaped: reader.has_escaped,
        built: Default::default(),
    }
}

/// A change reaches an ApplicationSet or a ResourceSet if it touches a path that any of its texts may stand for.
fn generator(reader: &mut Reader, Manifest { id, value, .. }: &Manifest) -> Engine {
    fn git_paths(value: &Value) -> Vec<&str> {
        let own =
            ["git.directories", "git.files"].into_iter().flat_map(|key| value.list(key)).map(|it| it.text("path"));
        own.chain(value.children().flat_map(git_paths)).collect()
    }
    let (tree, spec) = (Tree::of(reader.repository), &value["spec"]);
    let without_ref =
        |text| str::strip_prefix(text, '$').and_then(|it| it.split_once('/')).map_or(text, |(_, path)| path);
    let named = overlay::texts(spec)
        .into_iter()
        .map(|text| tree::fixed_part(without_ref(text)))
        .filter(|it| !["", "/"].contains(it));
    let mut paths: BTreeSet<_> = named.filter_map(|it| tree::join(Path::new(""), it)).collect();
    // A glob that starts at the top of the repository stands for its matches, and not for everything.
    for glob in git_paths(spec).into_iter().filter(|glob| tree::fixed_part(glob).is_empty()) {
        for file in tree.under(Path::new("")).unwrap_or_default() {
            let is_match = |part: &&Path| tree::matches(glob, part) && (**part != file || glob.contains('.'));
            let found = file.ancestors().filter(|part| part.file_name().is_some()).find(is_match);
            paths.extend(found.filter(|it| !it.to_string_lossy().starts_with('.')).map(Path::to_owned));
        }
    }
    for path in paths {
        overlay::watch(reader, &tree, &path);
    }
    reader.gap::<()>(Gap::not_modelled(format_args!("What {} {} generates", id.kind, id.name)));
    let cascades = !spec.flag("syncPolicy.preserveResourcesOnDeletion");
    Engine::ArgoCd(Default::default(), cascades)
}
