//! Structural schemas, and changes to them.

use reapply_model::schema::{Feature, Release};
use reapply_model::value::{Value, json};

use super::property::{PROPERTIES, Property, sample};
use crate::Generator;

/// Where a schema stands, which limits what it may use.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) release: Release,
    pub(super) depth: usize,
    /// Below an atomic list no value has an old self.
    pub(super) has_old_self: bool,
}

impl Place {
    fn takes(self, property: &Property) -> bool {
        let text = property.schema.to_string();
        (self.has_old_self || !text.contains("oldSelf"))
            && (self.release.has(Feature::CRDValidationRatcheting) || !text.contains("x-kubernetes-validations"))
            // Old servers divide by zero when they check an integer against a fractional `multipleOf`.
&& (self.release.has(Feature::FractionalMultipleOf) || property.name != "step")
&& (self.release.has(Feature::CustomResourceDefaulting) || !text.contains("\"default\""))
    }
}

impl Generator {
    pub(super) fn struct_schema(&mut self, place: Place) -> Value {
        let mut schema = json!({"type": "object", "properties": {}});
        for _ in 0..self.rng.usize(2..if place.depth == 0 { 9 } else { 4 }) {
            let (name, property) = self.property(place);
            if self.rng.u8(..10) == 0 && schema.get("required").is_none() {
                schema["required"] = json!([name]);
            }
            schema["properties"][name] = property;
        }
        match self.rng.u8(..12) {
            0 => schema["x-kubernetes-preserve-unknown-fields"] = true.into(),
            1 if place.release.has(Feature::CustomListAndMapTypes) && place.depth > 0 => {
                schema["x-kubernetes-map-type"] = "atomic".into()
            }
            _ => {}
        }
        schema
    }

    fn property(&mut self, place: Place) -> (String, Value) {
        let inner = Place { depth: place.depth + 1, ..place };
        let typed_lists = place.release.has(Feature::CustomListAndMapTypes);
        let (name, mut schema) = match self.rng.u8(..if place.depth < 2 { 16 } else { 11 }) {
            0..8 => self.leaf(place, |_| true),
            8 => {
                let (name, items) = self.leaf(Place { has_old_self: false, ..place }, |_| true);
                (name + "List", json!({"type": "array", "maxItems": 6, "items": items}))
            }
            9 if typed_lists => {
                let scalar = |it: &Property| it.schema["type"] == "string" || it.schema["type"] == "integer";
                let (name, items) = self.leaf(Place { has_old_self: false, ..place }, scalar);
                (name + "Set", json!({"type": "array", "maxItems": 6, "items": items, "x-kubernetes-list-type": "set"}))
            }
            9 | 10 => {
                let (name, values) = self.leaf(place, |_| true);
                let mut map = json!({"type": "object", "maxProperties": 6, "additionalProperties": values});
                if typed_lists && self.rng.u8(..3) == 0 {
                    map["x-kubernetes-map-type"] = "atomic".into();
                }
                (name + "Map", map)
            }
            11 | 12 => (format!("part{}", self.rng.u8(1..3)), self.struct_schema(inner)),
            13 | 14 if typed_lists => (format!("entries{}", self.rng.u8(1..3)), self.keyed_list(inner)),
            _ => {
                let items = self.struct_schema(Place { has_old_self: false, ..inner });
                ("rows".to_owned(), json!({"type": "array", "maxItems": 6, "items": items}))
            }
        };
        if self.rng.u8(..6) == 0 {
            schema["nullable"] = true.into();
        }
        if self.rng.u8(..5) == 0 {
            self.add_default(&name, &mut schema, place.release);
        }
        (name, schema)
    }

    fn add_default(&mut self, name: &str, schema: &mut Value, release: Release) {
        let empty = (name.starts_with("part") && schema.get("required").is_none()).then(|| json!({}));
        if let Some(default) =
            sample(name, true, &mut self.rng).or(empty).filter(|_| release.has(Feature::CustomResourceDefaulting))
        {
            schema["default"] = default;
        }
    }

    fn leaf(&mut self, place: Place, fits: impl Fn(&Property) -> bool) -> (String, Value) {
        let open: Vec<_> = PROPERTIES.iter().filter(|it| place.takes(it) && fits(it)).collect();
        let property = self.rng.choice(open).unwrap_or(&PROPERTIES[0]);
        (property.name.to_owned(), property.schema.clone())
    }

    fn keyed_list(&mut self, place: Place) -> Value {
        let mut items = self.struct_schema(place);
        items["properties"]["name"] = json!({"type": "string"});
        items["required"] = json!(["name"]);
        let mut keys = vec!["name"];
        if self.rng.bool() {
            items["properties"]["protocol"] = json!({"type": "string", "default": "TCP"});
            keys.push("protocol");
        }
        json!({
            "type": "array", "maxItems": 6, "items": items,
            "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys,
        })
    }

    /// Changes one property of a struct's schema, as a new release of an operator might.
    pub(super) fn evolve(&mut self, schema: &mut Value, place: Place) -> Option<()> {
        let properties = schema.get_mut("properties")?.as_object_mut()?;
        let name = self.rng.choice(properties.keys())?.clone();
        let property = properties.get_mut(&name)?;
        match self.rng.u8(..8) {
            0 | 1 if name.starts_with("part") => self.evolve(property, Place { depth: place.depth + 1, ..place })?,
            0 | 1 => drop(properties.remove(&name)),
            2 => self.add_default(&name, property, place.release),
            3 | 4 => tighten(property, place.release),
            5 => schema["required"] = json!([name]),
            _ => properties.extend([self.property(place)]),
        }
        Some(())
    }
}

/// Makes stored values invalid, or changes how they merge.
fn tighten(property: &mut Value, release: Release) {
    let Some(property) = property.as_object_mut() else { return };
    property.remove("default");
    match property.get("type").and_then(Value::as_str) {
        Some("string") => property.insert("maxLength", 2.into()),
        Some("integer" | "number") => property.insert("maximum", 1.into()),
        Some("array") if release.has(Feature::CustomListAndMapTypes) => {
            property.remove("x-kubernetes-list-map-keys");
            property.insert("x-kubernetes-list-type", "atomic".into())
        }
        Some("object") if release.has(Feature::CustomListAndMapTypes) => {
            let atomic = property.get("x-kubernetes-map-type").is_some_and(|it| it == "atomic");
            property.insert("x-kubernetes-map-type", if atomic { "granular" } else { "atomic" }.into())
        }
        _ => property.insert("type", "string".into()),
    };
}
