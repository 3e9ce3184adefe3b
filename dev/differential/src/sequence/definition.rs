//! The requests that define a custom kind, and change it under its stored object.

use reapply_model::crd::Definition;
use reapply_model::schema::Feature;
use reapply_model::value::{Value, json};

use super::{Planned, Sequence};
use crate::Request;
use crate::exchange::{NAME, Patch};
use crate::real::REVISION;

const COLUMNS: &str = "additionalPrinterColumns";

impl Sequence {
    pub(super) fn define(&mut self) -> Planned {
        let (release, group) = (self.profile.release(), format!("{NAME}.example.com"));
        let mut wanted = self.definition.clone();
        if wanted.is_null() {
            wanted = self.generator.definition(&group, release);
        } else {
            self.generator.evolve_definition(&mut wanted, release);
        }
        let column = json!({"name": format!("{REVISION} {}", self.left), "type": "string", "jsonPath": ".kind"});
        for version in wanted["spec"]["versions"].as_array_mut().into_iter().flatten() {
            version[COLUMNS] = json!([column]);
        }
        let sound = self.rng.u8(..5) > 0 || self.generator.break_definition(&mut wanted).is_none();
        // `v1beta1` refuses defaults.
        let beta_odds = if wanted.to_string().contains("\"default\"") { 10 } else { 2 };
        let is_beta =
            release.lacks(Feature::CrdV1) || (release.lacks(Feature::BetaApisRemoved) && self.rng.u8(..beta_odds) == 0);
        let body = if is_beta { as_beta(wanted.clone()) } else { wanted.clone() };
        let all = format!("/apis/{}/customresourcedefinitions", body["apiVersion"].as_str().unwrap_or_default());
        let one = format!("{all}/widgets.{group}");
        let request = match self.rng.u8(..3) {
            0 if release.has(Feature::ServerSideApply) => {
                Request::patch(Patch::Apply, one + "?fieldManager=alice&force=true", body)
            }
            _ if self.definition.is_null() => Request::new("POST", all, body),
            _ => Request::patch(Patch::Merge, one, json!({"spec": body["spec"]})),
        };
        Planned { request, wanted, sound }
    }

    /// Takes up the types of a definition that the server accepted as `stored`.
    pub(super) fn serve(&mut self, wanted: &Value, stored: &Value) {
        let mut definition = wanted.clone();
        definition["spec"]["names"] = stored["spec"]["names"].clone();
        definition["status"]["acceptedNames"] = stored["spec"]["names"].clone();
        let versions = Definition::compile(&definition, self.profile).versions;
        self.versions = versions.iter().map(|version| version.typed.clone()).collect();
        self.definition = wanted.clone();
    }
}

/// The `v1beta1` form, which wants what all versions share stated once.
fn as_beta(mut definition: Value) -> Value {
    definition["apiVersion"] = "apiextensions.k8s.io/v1beta1".into();
    let spec = &mut definition["spec"];
    spec["preserveUnknownFields"] = false.into();
    spec["version"] = spec["versions"][0]["name"].clone();
    for (each, once) in [("schema", "validation"), ("subresources", "subresources"), (COLUMNS, COLUMNS)] {
        let first = spec["versions"][0][each].clone();
        let Some(versions) = spec["versions"].as_array_mut() else { continue };
        let is_shared = versions.iter().all(|version| version[each] == first);
        versions.iter_mut().filter_map(Value::as_object_mut).filter(|_| is_shared).for_each(|it| drop(it.remove(each)));
        spec[once] = if is_shared { first } else { Value::Null };
    }
    for column in spec[COLUMNS].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        let path = column.remove("jsonPath").unwrap_or_default();
        column.insert("JSONPath".to_owned(), path);
    }
    definition
}
