//! Fresh values: the schema gives the structure, and the tables what is plausible.

use reapply_model::facts::type_name;
use reapply_model::schema::{Field, List, ListRelation, Profile, Shape, Special, Type};
use reapply_model::value::{Map, Value, json};

use crate::plan::{self, Plan};
use crate::table::{Presence, TABLE, Word};
use crate::{Generator, custom};

const NAMES: [&str; 6] = ["alpha", "beta", "gamma", "delta", "web", "db"];

/// Recursive types end here.
const DEEPEST: usize = 14;

impl Generator {
    pub(crate) fn pick<T: Clone + Into<Value>>(&mut self, values: &[T]) -> Value {
        self.rng.choice(values).cloned().map_or(Value::Null, Into::into)
    }

    /// A value for `field` of the struct `owner`.
    pub(crate) fn field(&mut self, owner: &Type, field: &Field, plan: &Plan) -> Value {
        let listed = plan.values(field);
        let choices = choices(owner, field);
        if listed.is_empty() && !choices.is_empty() {
            let words: Vec<Word> = choices.into_iter().map(Word::Json).collect();
            return self.value(&field.ty, &words, &Plan::default());
        }
        if owner.go_name.is_empty()
            && let Some(value) = custom::sample(&field.name, true, &mut self.rng)
        {
            return value;
        }
        let words = if listed.is_empty() { plan::fallback(field) } else { listed };
        self.value(&field.ty, words, &plan.below(&field.name))
    }

    pub(crate) fn value(&mut self, ty: &Type, words: &[Word], outer: &Plan) -> Value {
        let word = self.rng.choice(words).map(|word| word.value(matches!(ty.shape, Shape::String | Shape::Quantity)));
        match (&ty.shape, word) {
            (Shape::List(_), Some(whole @ Value::Array(_))) => whole,
            (Shape::List(list), _) => self.list(list, words, outer),
            (_, Some(value)) => value,
            (Shape::Struct(_), None) => self.object(ty, outer),
            (Shape::Map(map), None) => {
                let keys: Vec<_> = (0..self.rng.usize(1..3)).filter_map(|_| self.rng.choice(NAMES)).collect();
                keys.into_iter().map(|key| (key, self.value(&map.values, &[], outer))).collect()
            }
            (Shape::Bool, None) => self.rng.bool().into(),
            (Shape::Int32 | Shape::Int64 | Shape::IntOrString, None) => self.pick(&[1, 2, 3, 5, 10]),
            (Shape::Float, None) => self.pick(&[0.5, 1.25, 3.0]),
            (Shape::String | Shape::Formatted, None) => self.pick(&NAMES),
            (Shape::Bytes, None) => self.pick(&["eA==", "AAEC"]),
            (Shape::Quantity, None) => self.pick(&["1", "500m", "0.5", "1Gi", "1024Mi", "2e3"]),
            (Shape::Time, None) => self.pick(&["2020-01-02T03:04:05Z", "2021-06-07T08:09:10+02:00"]),
            (Shape::MicroTime, None) => self.pick(&["2020-01-02T03:04:05.000006Z", "2021-06-07T08:09:10.500000Z"]),
            (Shape::Duration, None) => self.pick(&["90s", "1h0m0s"]),
            (Shape::Special(Special::FieldsV1), None) => json!({}),
            (Shape::Any | Shape::Special(_), None) => {
                self.pick(&[json!({"a": 1}), json!({"a": {"b": [1, 2]}, "c": "d"})])
            }
        }
    }

    fn object(&mut self, ty: &Type, outer: &Plan) -> Value {
        let Shape::Struct(declared) = &ty.shape else { return Value::Null };
        let plan = Plan::choose(ty, outer, None, &mut self.rng);
        // A small struct would mostly come out empty at the density that suits a large one.
        let expected = 1.0 + 10.0 * self.density;
        let often = self.density.max(expected / (expected + declared.fields().len() as f64));
        let often = if ty.go_name.is_empty() { often.max(0.6) } else { often };
        let mut object = Map::new();
        self.depth += 1;
        for field in declared.fields() {
            let chance = match plan.presence(field) {
                _ if self.depth > DEEPEST => 0.0,
                Presence::Always => 1.0,
                Presence::Sometimes => often,
                Presence::Rarely => often / 4.0,
                Presence::Never => 0.0,
            };
            if self.rng.f64() < chance {
                object.insert(field.name.clone(), self.field(ty, field, &plan));
            }
        }
        self.depth -= 1;
        object.into()
    }

    fn list(&mut self, list: &List, words: &[Word], outer: &Plan) -> Value {
        let mut items = Vec::new();
        let longest = if type_name(&list.items) == "Volume" { 5 } else { 3 };
        for _ in 0..self.rng.usize(1..=longest).min(self.rng.usize(2..=longest)) {
            let item = self.value(&list.items, words, outer);
            if !items.iter().any(|other| clash(list, other, &item)) {
                items.push(item);
            }
        }
        items.into()
    }
}

/// Old releases publish no enums, so theirs are taken from the newest.
fn choices(owner: &Type, field: &Field) -> Vec<Value> {
    if !field.choices.is_empty() || !matches!(field.ty.shape, Shape::String) || field.ty.go_name == "string" {
        return field.choices.clone();
    }
    let newest = owner.definition.as_deref().and_then(|name| Profile::latest().definition(name));
    newest.and_then(|ty| Some(ty.field(&field.name)?.choices.clone())).unwrap_or_default()
}

/// Whether two items may not stand in one list.
pub(crate) fn clash(list: &List, one: &Value, other: &Value) -> bool {
    let same = |key: &str| one.get(key).is_some() && one.get(key) == other.get(key);
    let key = |item: &Value, key: &str| item.get(key).or(list.items.field(key)?.default.as_ref()).cloned();
    let same_keys = match &list.relation {
        ListRelation::Keyed(keys) => keys.iter().all(|name| key(one, name) == key(other, name)),
        _ => false,
    };
    let unique = TABLE.types.get(type_name(&list.items)).map_or(&[][..], |section| &section.unique);
    one == other || same_keys || if unique.is_empty() { same("name") } else { unique.iter().any(|key| same(key)) }
}
