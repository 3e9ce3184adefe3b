//! Making a story's CRD as short as it can be.

use reapply_model::Edit;
use reapply_model::value::Value;

use super::story::Story;

type Cut = fn(&mut Value, &Story);

/// Each is tried once, in this order. A run of the tool is dear, so each takes all that it can.
pub(super) const CUTS: [Cut; 6] = [
    only_its_version,
    |crd, story| each_schema(crd, story, &|schema, _| drop(schema.remove_at("description"))),
    |crd, story| each_schema(crd, story, &|schema, _| drop(schema.remove_at("x-kubernetes-validations"))),
    |crd, story| each_schema(crd, story, &|schema, values| keep_properties(schema, values, has_default)),
    |crd, story| each_schema(crd, story, &|schema, values| keep_properties(schema, values, |_| false)),
    |crd, _| {
        crd.each("spec.versions[]", |version| {
            for path in ["additionalPrinterColumns", "selectableFields", "subresources.scale"] {
                version.remove_at(path);
            }
        });
    },
];

fn only_its_version(crd: &mut Value, story: &Story) {
    let name = story.new.text("apiVersion").rsplit('/').next().unwrap_or_default();
    crd.keep("spec.versions", |version| version["name"] == name);
    crd.each("spec.versions[]", |version| _ = version.set("storage", true));
}

/// Visits each schema, outer ones first, with the story's values that it describes.
fn each_schema(crd: &mut Value, story: &Story, visit: &dyn Fn(&mut Value, &[&Value])) {
    fn walk(schema: &mut Value, values: &[&Value], visit: &dyn Fn(&mut Value, &[&Value])) {
        visit(schema, values);
        for (name, property) in schema.at_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
            walk(property, &values.iter().filter_map(|value| value.get(name)).collect::<Vec<_>>(), visit);
        }
        let items: Vec<_> = values.iter().flat_map(|value| value.list("")).collect();
        schema.each("items", |inner| walk(inner, &items, visit));
        let members: Vec<_> =
            values.iter().filter_map(|value| value.as_object()).flat_map(|map| map.values()).collect();
        schema.each("additionalProperties", |inner| walk(inner, &members, visit));
    }
    let documents: Vec<_> = story.documents().collect();
    for path in ["spec.versions[].schema.openAPIV3Schema", "spec.validation.openAPIV3Schema"] {
        crd.each(path, |root| walk(root, &documents, visit));
    }
}

/// Keeps the properties that the story has, those that may be a list's keys, and those that `also` picks.
fn keep_properties(schema: &mut Value, values: &[&Value], also: fn(&Value) -> bool) {
    let required = schema.list("required").to_vec();
    if let Some(Value::Object(properties)) = schema.at_mut("properties") {
        properties.retain(|name, property| {
            // A key is a scalar that is required or has a default.
            let may_be_key = property.has("default") && !matches!(property.text("type"), "object" | "array");
            let is_needed = required.iter().any(|it| it == name.as_str()) || may_be_key && !values.is_empty();
            is_needed || also(property) || values.iter().any(|value| value.get(name).is_some())
        });
    }
}

fn has_default(schema: &Value) -> bool {
    schema.has("default")
}
