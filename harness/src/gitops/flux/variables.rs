//! A Kustomization's `postBuild`: its variables, and putting them into an object.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use reapply_model::Edit;
use reapply_model::codec::yaml;
use reapply_model::value::Value;

use super::expansion::expand;
use crate::gitops::application::{Gap, Name};
use crate::gitops::reader::{Datum, Reader};
use crate::gitops::{build, chart};
use crate::input::{InputError, Manifest};

/// The sources of variables. A later one beats an earlier one.
#[derive(Debug, Clone, Default)]
pub(in crate::gitops) struct Variables(Vec<Layer>);

#[derive(Debug, Clone)]
struct Layer {
    name: Name,
    /// `None` if it is not in the repository.
    data: Option<BTreeMap<String, Datum>>,
    is_optional: bool,
}

impl Variables {
    pub fn read(reader: &mut Reader, post_build: &Value) -> Result<Self, InputError> {
        let layer = |reference: &Value| Layer {
            name: reader.name.referred(reference),
            data: reader.data(reference),
            is_optional: reference.flag("optional"),
        };
        let mut layers: Vec<_> = post_build.list("substituteFrom").iter().map(layer).collect();
        let inline = post_build["substitute"].members();
        let data = inline.map(|(key, value)| (key.to_string(), Datum::Plain(chart::scalar(value)))).collect();
        layers.push(Layer { name: reader.name.clone(), data: Some(data), is_optional: false });
        let is_name = |key: &str| {
            key.starts_with(|c: char| !c.is_ascii_digit()) && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        if let Some(key) =
            layers.iter().flat_map(|it| it.data.iter().flat_map(BTreeMap::keys)).find(|key| !is_name(key))
        {
            return Err(
                reader.error(format_args!("`{key}` is no name for a variable; Flux takes letters, digits and _"))
            );
        }
        layers.retain(|layer| layer.data.as_ref().is_none_or(|data| !data.is_empty()));
        Ok(Self(layers))
    }

    /// `object` with the variables put in. Where a value is not known, it has a stand-in, and the gap says so.
    ///
    /// Flux does this on the object's YAML, so `${N}` may become a number.
    pub fn fill(&self, object: Manifest) -> Result<(Manifest, Option<Gap>), InputError> {
        let mut marks = ["labels", "annotations"].iter().map(|map| &object.value["metadata"][map]);
        let is_off = marks.any(|marks| marks["kustomize.toolkit.fluxcd.io/substitute"] == "disabled");
        if self.0.is_empty() || is_off || !object.value.to_string().contains('$') {
            return Ok((object, None));
        }
        let mut unknown = BTreeSet::new();
        let failed =
            |cause: &str| object.node.error(format_args!("{}: cannot substitute its variables: {cause}", object.id));
        let text = expand(&yaml::to_string(&object.value), &mut |variable, has_default| {
            self.value(variable, has_default, &mut unknown)
        });
        let value = yaml::parse(text.map_err(failed)?.as_bytes()).map_err(|error| failed(&error.to_string()))?.value;
        let gap = unknown.first().map(|(_, source): &(String, &Name)| {
            let variables: Vec<_> = unknown.iter().map(|(variable, _)| format!("${{{variable}}}")).collect();
            Gap::new(
                format_args!(
                    "It uses {}, from {source}, which is encrypted or not in the repository.",
                    variables.join(", ")
                ),
                format_args!("Give {source}, with stand-in values, in a file to --live."),
            )
        });
        Ok((build::revised(&object, &value)?, gap))
    }

    fn value<'a>(&'a self, variable: &str, has_default: bool, unknown: &mut BTreeSet<(String, &'a Name)>) -> String {
        let layers = || self.0.iter().rev();
        let given = layers().find_map(|layer| Some((layer, layer.data.as_ref()?.get(variable)?)));
        // A source that we cannot see is taken to define what no other does.
        let absent = layers().find(|layer| layer.data.is_none() && !(layer.is_optional && has_default));
        let (layer, cipher) = match (given, absent) {
            (Some((_, Datum::Plain(text))), _) => return text.replace('\n', ""),
            (Some((layer, Datum::Encrypted(cipher))), _) => (layer, cipher.as_str()),
            (None, Some(layer)) => (layer, ""),
            (None, None) => return String::new(),
        };
        unknown.insert((variable.to_owned(), &layer.name));
        // The stand-in changes when the value does.
        let mut hasher = DefaultHasher::new();
        (variable, cipher).hash(&mut hasher);
        format!("unknown-{:x}", hasher.finish())
    }
}
