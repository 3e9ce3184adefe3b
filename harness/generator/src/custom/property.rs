//! The vocabulary in `tables/properties.txt`.

use std::sync::LazyLock;

use fastrand::Rng;
use reapply_model::value::Value;

pub(super) struct Property {
    pub(super) name: &'static str,
    pub(super) schema: Value,
    pub(super) good: Vec<Value>,
    bad: Vec<Value>,
}

pub(super) static PROPERTIES: LazyLock<Vec<Property>> = LazyLock::new(|| {
    let parse = |line: &'static str| {
        let (name, rest) = line.split_once(' ')?;
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>().map_while(Result::ok);
        let schema = values.next()?;
        let mut list = || values.next()?.as_array().cloned();
        Some(Property { name, schema, good: list()?, bad: list()? })
    };
    let lines = include_str!("../../tables/properties.txt").lines().skip(1);
    lines.map(|line| parse(line).expect("a property has a name, a schema and two lists")).collect()
});

/// A good or a bad value for a property of the vocabulary, or for its `List`, `Set` or `Map`.
pub(crate) fn sample(name: &str, good: bool, rng: &mut Rng) -> Option<Value> {
    if let Some(property) = PROPERTIES.iter().find(|property| property.name == name) {
        return rng.choice(if good { &property.good } else { &property.bad }).cloned();
    }
    let (item, holder) = name.split_at(name.rfind(char::is_uppercase)?);
    let mut items = (0..rng.usize(1..4)).map(|_| sample(item, good, rng)).collect::<Option<Vec<_>>>()?;
    match holder {
        "List" => Some(items.into()),
        "Set" => {
            if good {
                items.sort_by_key(Value::to_string);
                items.dedup();
            }
            Some(items.into())
        }
        "Map" => Some(["a", "b.c", "d", "e"].into_iter().skip(rng.usize(..2)).zip(items).collect()),
        _ => None,
    }
}
