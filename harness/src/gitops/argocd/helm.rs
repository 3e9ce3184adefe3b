//! A source's `helm`: how Argo CD calls `helm template`.

use std::path::Path;

use reapply_model::Edit;
use reapply_model::value::Value;

use super::source::{self, Beside};
use crate::gitops::application::Gap;
use crate::gitops::build::{Part, Templating};
use crate::gitops::chart::{self, Package};
use crate::gitops::reader::Reader;
use crate::gitops::tree::{File, Tree};
use crate::input::{InputError, Node};
use crate::tool::helm::Release;

/// `folder` is the chart's in this repository. With no `package`, the values are read only to be inputs.
pub(super) fn add(
    reader: &mut Reader,

    (package, folder): (Option<Package>, Option<&Path>),
    source: &Value,
    (sources, namespace): Beside,
) -> Result<(), InputError> {
    let (helm, application) = (&source["helm"], reader.name.name.clone());
    let with_environment = |text: &str| {
        let variables = [("ARGOCD_APP_NAMESPACE", namespace), ("ARGOCD_APP_NAME", &application)];
        let put = |text: String, (name, value): &(&str, &str)| {
            text.replace(&format!("${{{name}}}"), value).replace(&format!("${name}"), value)
        };
        variables.iter().fold(text.to_owned(), put)
    };
    let (mut values, mut flags) = (Vec::new(), Vec::new());
    for path in helm.texts("valueFiles") {
        let file = file(reader, &with_environment(path), (folder, sources), helm.flag("ignoreMissingValueFiles"))?;
        values.extend(file.map(|file| chart::value_of(reader, &file)).transpose()?);
    }
    if helm.has("valuesObject") {
        values.push(helm["valuesObject"].clone());
    } else {
        let documents = Node::documents(helm.text("values"), &reader.at);
        let documents = documents.map_err(|error| reader.error(format_args!("its `values`: {}", error.cause)))?;
        values.extend(documents.first().map(Node::to_value));
    }
    for parameter in helm.list("parameters") {
        let (flag, value) =
            (if parameter.flag("forceString") { "set-string" } else { "set" }, chart::scalar(&parameter["value"]));
        let is_list = value.starts_with('{') && value.ends_with('}');
        let value = if is_list { value } else { value.replace("\\,", ",").replace(',', "\\,") };
        flags.push(format!("--{flag}={}={}", parameter.text("name"), with_environment(&value)));
    }
    for parameter in helm.list("fileParameters") {
        let file = file(reader, parameter.text("path"), (folder, sources), false)?;
        flags.extend(file.map(|file| format!("--set-literal={}={}", parameter.text("name"), file.text())));
    }
    flags.extend(helm.flag("skipSchemaValidation").then(|| "--skip-schema-validation".to_owned()));
    flags.extend(helm["kubeVersion"].as_str().map(|version| format!("--kube-version={version}")));
    flags.extend(helm.list("apiVersions").iter().map(|version| format!("--api-versions={}", version.text(""))));
    let setting = |key, usual: &str| helm.given(key).unwrap_or(usual).to_owned();
    let release = Release { name: setting("releaseName", &application), namespace: setting("namespace", namespace) };
    let templating =
        |package| Part::Chart(Templating { package, release, values, flags, skips_crds: helm.flag("skipCrds") });
    reader.recipe.parts.extend(package.map(templating));
    Ok(())
}

/// `path` starts at the chart's `folder`, or with `$NAME/` at the top of the source with that `ref`.
fn file(
    reader: &mut Reader,
    path: &str,
    (folder, sources): (Option<&Path>, &[Value]),
    may_lack: bool,
) -> Result<Option<File>, InputError> {
    let (tree, folder, path) = match (path.strip_prefix('$').and_then(|path| path.split_once('/')), folder) {
        (Some((name, path)), _) => {
            let lender = sources.iter().find(|source| source["ref"] == name);
            let lender = lender.ok_or_else(|| reader.error(format_args!("none of its sources has `ref: {name}`")))?;
            let Some(tree) = source::tree(reader, lender, path) else { return Ok(None) };
            (tree, Path::new(""), path)
        }
        (None, Some(folder)) if !path.contains("://") => (Tree::of(reader.repository), folder, path),
        (None, _) if path == "values.yaml" => return Ok(None),
        (None, _) => {
            return Ok(
                reader.gap(Gap::not_modelled(format_args!("The values file {path}, which is not in this repository,")))
            );
        }
    };
    let path = reader.path(&tree, folder, path)?;
    (tree.is_file(&path) || !may_lack).then(|| reader.file(&tree, &path)).transpose()
}
