//! Argo CD's objects: what an Application deploys.

mod helm;
mod kustomize;
pub(super) mod source;

use std::path::PathBuf;

use reapply_model::Edit;
use reapply_model::value::{Value, json};

use super::chart;
use super::engine::Engine;
use super::reader::Reader;
use crate::check::source::ChartOptions;
use crate::input::{InputError, Node, Source};
use crate::tool::argocd::{Application, Ignored};

const FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";

/// `namespace` is that of objects which name none, if its destination has none.
pub(super) fn engine(object: &Value, namespace: &str) -> Engine {
    let (spec, policy) = (&object["spec"], object.at("spec.syncPolicy"));
    let application = Application {
        name: object.text("metadata.name").to_owned(),
        namespace: spec.given("destination.namespace").unwrap_or(namespace).to_owned(),
        prune: policy.flag("automated.prune") && *policy.at("automated.enabled") != false,
        options: policy.texts("syncOptions").map(str::to_owned).collect(),
        ignored: spec.list("ignoreDifferences").iter().map(|rule| Ignored::new(rule).0).collect(),
        ..Application::default()
    };
    Engine::ArgoCd(application, object.list("metadata.finalizers").iter().any(|it| it.text("").starts_with(FINALIZER)))
}

/// Empty for the cluster that Argo CD runs in.
pub(super) fn cluster(spec: &Value) -> &str {
    let destination = spec.given("destination.server").unwrap_or(spec.text("destination.name"));
    let is_own = destination == "in-cluster" || destination.starts_with("https://kubernetes.default.svc");
    if is_own { "" } else { destination }
}

pub(super) fn sources(spec: &Value) -> &[Value] {
    if spec.list("sources").is_empty() { std::slice::from_ref(&spec["source"]) } else { spec.list("sources") }
}

pub(super) fn recipe(reader: &mut Reader, spec: &Value, namespace: &str) -> Result<(), InputError> {
    for expression in spec.list("ignoreDifferences").iter().flat_map(|rule| Ignored::new(rule).1) {
        let remark = format!("{} ignores `{expression}`, but only jq's plain paths are modelled", reader.name);
        reader.recipe.remarks.push(remark);
    }
    if spec.has("sourceHydrator") {
        return source::add(reader, spec.at("sourceHydrator.drySource"), (&[], namespace));
    }
    if !spec.has("source") && spec.list("sources").is_empty() {
        return Err(reader.error("it has no `source`"));
    }
    for source in sources(spec) {
        // Such a source only lends its files to the others.
        if !source.has("ref") || source.has("path") {
            source::add(reader, source, (sources(spec), namespace))?;
        }
    }
    Ok(())
}

/// The source that stands for a root which is a chart, for OLD and for NEW.
pub(crate) fn root_chart(options: &ChartOptions) -> Result<[Value; 2], InputError> {
    let source = |files: &[PathBuf], set: &[String]| {
        let mut values = json!({});
        for file in files.iter().map(|path| Source::Disk(path.clone())) {
            let documents = Node::documents(&file.text()?, &file.location())?;
            documents.iter().filter(|it| it.is_map()).for_each(|it| chart::merge(&mut values, it.to_value()));
        }
        let pairs = set.iter().filter_map(|it| it.split_once('='));
        let parameters: Vec<_> = pairs.map(|(name, value)| json!({"name": name, "value": value})).collect();
        let release = options.release.as_deref().unwrap_or("root");
        Ok(json!({"helm": {"releaseName": release, "valuesObject": values, "parameters": parameters}}))
    };
    let [old, new] = options.by_side().map(|(files, set)| source(files, set));
    Ok([old?, new?])
}
