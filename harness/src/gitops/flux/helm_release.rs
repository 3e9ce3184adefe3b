//! A HelmRelease: its chart, its values, and how helm-controller installs it.

use std::path::Path;

use reapply_model::Edit;
use reapply_model::value::{Value, json};

use super::{kustomization, source};
use crate::gitops::application::{Gap, Name};
use crate::gitops::build::{Part, Templating};
use crate::gitops::chart::{self, Package};
use crate::gitops::engine::{Action, CrdPolicy, Engine, HelmRelease};
use crate::gitops::pulled::Wanted;
use crate::gitops::reader::{Datum, Reader};
use crate::gitops::tree::File;
use crate::input::{InputError, Node};
use crate::tool::helm::Release;

const LONGEST_NAME: usize = 53;
const FLAGS: [(&str, &str); 4] = [
    ("disableHooks", "--no-hooks"),
    ("disableOpenAPIValidation", "--disable-openapi-validation"),
    ("disableSchemaValidation", "--skip-schema-validation"),
    ("force", "--force"),
];

fn release(name: &Name, spec: &Value) -> Release {
    let target = spec.given("targetNamespace");
    let composed = target.map_or_else(|| name.name.clone(), |target| format!("{target}-{}", name.name));
    let shortened: String = spec["releaseName"].as_str().unwrap_or(&composed).chars().take(LONGEST_NAME).collect();
    Release {
        name: shortened.trim_end_matches(['-', '.']).to_owned(),
        namespace: target.unwrap_or(&name.namespace).to_owned(),
    }
}

fn crd_policy(action: &Value, usual: CrdPolicy) -> CrdPolicy {
    match action.text("crds") {
        "Skip" => CrdPolicy::Skip,
        "Create" => CrdPolicy::Create,
        "CreateReplace" => CrdPolicy::CreateReplace,
        _ if action.flag("skipCRDs") => CrdPolicy::Skip,
        _ => usual,
    }
}

/// `chart_name` is empty if it is not known.
pub(in crate::gitops) fn engine(name: &Name, spec: &Value, chart_name: &str) -> Engine {
    let action = |spec: &Value, usual| Action {
        crds: crd_policy(spec, usual),
        flags: (FLAGS.iter().filter(|(key, _)| spec.flag(key)).map(|(_, flag)| *flag))
            .chain((!spec.flag("disableTakeOwnership")).then_some("--take-ownership"))
            .collect(),
    };
    let storage = spec["storageNamespace"].as_str().unwrap_or(&name.namespace);
    Engine::Helm(HelmRelease {
        release: release(name, spec),
        target: [storage.to_owned(), chart_name.to_owned()],
        is_suspended: spec.flag("suspend"),
        install: action(&spec["install"], CrdPolicy::Create),
        upgrade: action(&spec["upgrade"], CrdPolicy::Skip),
    })
}

pub(in crate::gitops) fn recipe(reader: &mut Reader, spec: &Value) -> Result<(), InputError> {
    let (mut values, mut flags) = (Vec::new(), Vec::new());
    for reference in spec.list("valuesFrom") {
        let Some(text) = referred_values(reader, reference) else { continue };
        if let Some(path) = reference["targetPath"].as_str() {
            let unquoted = ['"', '\''].iter().find_map(|quote| text.strip_prefix(*quote)?.strip_suffix(*quote));
            flags.push(
                unquoted.map_or_else(|| format!("--set={path}={text}"), |text| format!("--set-string={path}={text}")),
            );
        } else {
            let name = reader.name.referred(reference);
            let documents = Node::documents(&text, &reader.at)
                .map_err(|error| reader.error(format_args!("the values in {name}: {}", error.cause)))?;
            values.extend(documents.first().map(Node::to_value));
        }
    }
    values.push(spec["values"].clone());
    if ["install", "upgrade"].iter().any(|action| spec[action].flag("disableSchemaValidation")) {
        flags.push("--skip-schema-validation".to_owned());
    }
    let post_renderer = |renderer: &Value| {
        let mut kustomization = json!({});
        kustomization::customise(&mut kustomization, &renderer["kustomize"]);
        kustomization
    };
    let Some((package, chart_name)) = package(reader, spec)? else { return Ok(()) };
    let skips_crds = [(&spec["install"], CrdPolicy::Create), (&spec["upgrade"], CrdPolicy::Skip)]
        .into_iter()
        .all(|(action, usual)| crd_policy(action, usual) == CrdPolicy::Skip);
    let templating = Templating { package, release: release(&reader.name, spec), values, flags, skips_crds };
    let recipe = &mut reader.recipe;
    recipe.parts.push(Part::Chart(templating));
    recipe.post_renderers = spec.list("postRenderers").iter().map(post_renderer).collect();
    (recipe.common, recipe.chart_name) = (spec["commonMetadata"].clone(), chart_name);
    Ok(())
}

fn referred_values(reader: &mut Reader, reference: &Value) -> Option<String> {
    let (name, key) = (reader.name.referred(reference), reference["valuesKey"].as_str().unwrap_or("values.yaml"));
    let why = match reader.data(reference).map(|mut data| data.remove(key)) {
        Some(Some(Datum::Plain(text))) => return Some(text),
        None if reference.flag("optional") => return None,
        None => format!("It takes values from {name}, which nothing in this root deploys."),
        Some(None) => format!("It takes values from the key {key} of {name}, which has no such key."),
        Some(Some(Datum::Encrypted(_))) => format!("It takes values from {name}, which is encrypted."),
    };
    reader.gap(Gap::new(why, format_args!("Give {name}, with stand-in values, in a file to --live.")))
}

/// The chart and its name.
fn package(reader: &mut Reader, spec: &Value) -> Result<Option<(Package, String)>, InputError> {
    let (mut template, mut from) = (spec.at("chart.spec"), reader.name.clone());
    if spec.has("chartRef") {
        from = from.referred(&spec["chartRef"]);
        if from.kind == "ExternalArtifact" {
            return local(reader, &from, &Value::Null);
        }
        let parts = ["spec.url", "spec.ref", "spec.chart", "spec.version", "spec.sourceRef", "spec.valuesFiles"];
        let Some(object) = reader.object(&from, &parts) else { return Ok(source::absent(reader, &from)) };
        template = &object.value["spec"];
        if from.kind == "OCIRepository" {
            let range =
                ["ref.semver", "ref.tag"].iter().map(|key| chart::scalar(template.at(key))).find(|it| !it.is_empty());
            if range.is_none() && template.has("ref.digest") {
                return Ok(reader
                    .gap(Gap::new(format_args!("{from} names its chart by a digest alone."), "Give it a tag too.")));
            }
            let range = range.filter(|range| range != "latest").unwrap_or_default();
            return Ok(pulled(reader, Wanted::at(template.text("url"), &range)));
        }
    }
    let source = from.referred(&template["sourceRef"]);
    if source.kind != "HelmRepository" {
        return local(reader, &source, template);
    }
    if let Some(file) = values_files(template).find(|file| !file.ends_with("values.yaml")) {
        reader.gap::<()>(Gap::not_modelled(format_args!("The values file {file} inside a packaged chart")));
    }
    let url = reader.object(&source, &["spec.url"]).map(|it| it.value.text("spec.url"));
    let (name, range) = (template.text("chart").to_owned(), chart::scalar(&template["version"]));
    let wanted = Wanted { repository: url.unwrap_or_default().to_owned(), name, range };
    if url.is_none() && reader.surroundings.pulled.find(&wanted).is_none() {
        let why = format!("The chart {wanted} is not at hand, and nothing in this root deploys its {source}.");
        return Ok(reader.gap(Gap::new(why, "Fetch it with `helm pull`, into the folder that you give to --charts.")));
    }
    Ok(pulled(reader, wanted))
}

fn pulled(reader: &mut Reader, wanted: Wanted) -> Option<(Package, String)> {
    let name = wanted.name.rsplit('/').next().unwrap_or_default().to_owned();
    reader.pulled(wanted).map(|archive| (Package::Archive(archive), name))
}

fn values_files(template: &Value) -> impl Iterator<Item = &str> {
    template["valuesFile"].as_str().into_iter().chain(template.texts("valuesFiles"))
}

fn local(reader: &mut Reader, source: &Name, template: &Value) -> Result<Option<(Package, String)>, InputError> {
    let Some(tree) = source::tree(reader, source, template.text("chart")) else { return Ok(None) };
    let mut path = reader.path(&tree, Path::new(""), template.text("chart"))?;
    // An artifact holds its chart in a folder.
    if template.is_null() {
        let charts = tree.under(&path)?.into_iter().filter(|file| file.ends_with("Chart.yaml"));
        path = charts
            .min_by_key(|file| file.components().count())
            .and_then(|file| Some(file.parent()?.to_owned()))
            .unwrap_or(path);
    }
    let (mut package, mut name) = (Package::read(reader, &tree, &path)?, String::new());
    if let Package::Folder(_, files) = &mut package {
        name = chart::value_of(reader, &files[Path::new("Chart.yaml")])?.text("name").to_owned();
        // Together they take the place of the chart's own values.
        let mut merged = json!({});
        for listed in values_files(template) {
            let path = reader.path(&tree, Path::new(""), listed)?;
            if tree.is_file(&path) || !template.flag("ignoreMissingValuesFiles") {
                let file = reader.file(&tree, &path)?;
                chart::merge(&mut merged, chart::map_of(reader, &file)?);
                files.insert("values.yaml".into(), File { bytes: merged.to_string().into_bytes().into(), ..file });
            }
        }
    }
    Ok(Some((package, name)))
}
