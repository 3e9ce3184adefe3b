//! Where one schema of a custom kind takes less than another.
//!
//! Only what is certainly narrower counts. Whether a changed pattern or a new CEL rule is, only an object can tell.

use reapply_model::Edit;
use reapply_model::crd::deeper;
use reapply_model::value::Value;

use crate::assert::Path;

const LOWER_BOUNDS: [&str; 4] = ["minimum", "minLength", "minItems", "minProperties"];
const UPPER_BOUNDS: [&str; 4] = ["maximum", "maxLength", "maxItems", "maxProperties"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    Dropped,
    Retyped,
    Required,
    Tightened,
}

#[derive(Debug)]
pub(super) struct Narrowing {
    pub change: Change,
    /// In an object. It says nothing of lists, and has `*` for the keys of a map.
    pub field: Path,
    /// In the definition.
    pub place: Path,
    pub old: String,
    pub new: String,
}

/// `place` is where the new schema lies in its definition.
pub(super) fn narrowings(old: &Value, new: &Value, place: &Path) -> Vec<Narrowing> {
    let mut found = Vec::new();
    compare(old, new, [&Path::default(), place], &mut found);
    found
}

fn compare(old: &Value, new: &Value, [field, place]: [&Path; 2], found: &mut Vec<Narrowing>) {
    let mut add = |change, field: &Path, keyword: &str, old: &str, new: &str| {
        found.push(Narrowing {
            change,
            field: field.clone(),
            place: place.child(keyword),
            old: old.into(),
            new: new.into(),
        });
    };
    let (was, is) = (types(old), types(new));
    if !was.iter().all(|it| is.contains(it)) {
        let name =
            |schema: &Value| format!("type {}", types(schema).join(" or ").replace("integer or number", "number"));
        return add(Change::Retyped, field, "type", &name(old), &name(new));
    }
    for keyword in tightened(old, new) {
        let shown =
            |schema: &Value| schema.get(keyword).map_or(format!("no {keyword}"), |it| format!("{keyword} {it}"));
        add(Change::Tightened, field, keyword, &shown(old), &shown(new));
    }
    for name in
        new.list("required").iter().filter(|name| !old.list("required").contains(name)).filter_map(Value::as_str)
    {
        // A default is filled in on every read, and an old one is in every object.
        if [old, new].iter().all(|schema| schema["properties"][name].get("default").is_none()) {
            add(Change::Required, &field.child(name), "required", "optional", "required");
        }
    }
    let (open, members) = (keeps_unknown(new), old["properties"].members());
    let is_servers_own = |name: &str| {
        (field.0.is_empty() || new.flag("x-kubernetes-embedded-resource"))
            && ["apiVersion", "kind", "metadata"].contains(&name)
    };
    let mut inner = Vec::new();
    for (name, member) in members.map(|(name, it)| (name.as_str(), it)).filter(|(name, _)| !is_servers_own(name)) {
        match (&new["properties"][name], &new["additionalProperties"]) {
            (now @ Value::Object(_), _) => {
                inner.push((member, now, field.child(name), place.child("properties").child(name)))
            }
            (_, now @ Value::Object(_)) => {
                inner.push((member, now, field.child(name), place.child("additionalProperties")))
            }
            _ if open => {}
            _ => add(Change::Dropped, &field.child(name), "properties", "the field", "no such field"),
        }
    }
    if keeps_unknown(old) && !open && is.contains(&"object") {
        add(Change::Dropped, &field.child("*"), "properties", "any field", "only those it lists");
    }
    for (keyword, field) in [("items", field.clone()), ("additionalProperties", field.child("*"))] {
        if old[keyword].is_object() && new[keyword].is_object() {
            inner.push((&old[keyword], &new[keyword], field, place.child(keyword)));
        }
    }
    for (old, new, field, place) in inner {
        deeper(|| compare(old, new, [&field, &place], found));
    }
}

fn keeps_unknown(schema: &Value) -> bool {
    schema.flag("x-kubernetes-preserve-unknown-fields")
        || schema["additionalProperties"].is_object()
        || schema.flag("additionalProperties")
}

fn types(schema: &Value) -> Vec<&str> {
    match schema.text("type") {
        "" if schema.flag("x-kubernetes-int-or-string") => vec!["integer", "string"],
        "" => vec!["object", "array", "string", "integer", "number", "boolean"],
        "number" => vec!["integer", "number"],
        only => vec![only],
    }
}

/// The keywords that now refuse some value.
fn tightened<'a>(old: &'a Value, new: &'a Value) -> impl Iterator<Item = &'static str> + 'a {
    let number = |schema: &Value, keyword: &str| schema[keyword].as_f64();
    // No length or count is below zero.
    let floor = move |keyword| number(old, keyword).unwrap_or(if keyword == "minimum" { f64::MIN } else { 0.0 });
    let raised = LOWER_BOUNDS.into_iter().filter(move |it| number(new, it).is_some_and(|bound| bound > floor(it)));
    let ceiling = move |keyword| number(old, keyword).unwrap_or(f64::MAX);
    let lowered = UPPER_BOUNDS.into_iter().filter(move |it| number(new, it).is_some_and(|bound| bound < ceiling(it)));
    let is_excluded = |flag, bound| new.flag(flag) && !old.flag(flag) && old[bound] == new[bound];
    let is_lost = |value| !new.list("enum").contains(value);
    let others = [
        ("exclusiveMinimum", is_excluded("exclusiveMinimum", "minimum")),
        ("exclusiveMaximum", is_excluded("exclusiveMaximum", "maximum")),
        ("enum", new.has("enum") && (!old.has("enum") || old.list("enum").iter().any(is_lost))),
        ("pattern", new.has("pattern") && !old.has("pattern") && !old.has("enum")),
        ("multipleOf", new.has("multipleOf") && !old.has("multipleOf")),
    ];
    raised.chain(lowered).chain(others.into_iter().filter(|(_, is_tighter)| *is_tighter).map(|(keyword, _)| keyword))
}

#[cfg(test)]
mod tests {
    use reapply_model::value::json;

    use super::*;

    fn changes(old: &Value, new: &Value) -> Vec<String> {
        let within = |schema| json!({"type": "object", "properties": {"a": {"type": "array", "items": schema}}});
        let found = narrowings(&within(old), &within(new), &Path::default());
        found.iter().map(|it| format!("{:?} {}", it.change, it.field)).collect()
    }

    #[test]
    fn what_is_narrower_one_way_is_not_the_other() {
        let with_b = json!({"type": "object", "properties": {"b": {"type": "string"}}});
        for (wide, narrow, change) in [
            (with_b.clone(), json!({"type": "object"}), "Dropped a.b"),
            (json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}), with_b.clone(), "Dropped a.*"),
            (json!({"type": "object", "additionalProperties": {"type": "string"}}), with_b.clone(), "Dropped a.*"),
            (json!({"type": "number"}), json!({"type": "integer"}), "Retyped a"),
            (json!({"x-kubernetes-int-or-string": true}), json!({"type": "string"}), "Retyped a"),
            (json!({"type": "object"}), json!({"type": "object", "required": ["b"]}), "Required a.b"),
            (json!({"maxLength": 9}), json!({"maxLength": 8}), "Tightened a"),
            (json!({}), json!({"minimum": 0}), "Tightened a"),
            (json!({"enum": [1, 2]}), json!({"enum": [2]}), "Tightened a"),
            (json!({}), json!({"pattern": "^a"}), "Tightened a"),
        ] {
            assert_eq!(changes(&wide, &narrow), [change]);
            assert_eq!(changes(&narrow, &wide), [""; 0], "{narrow} to {wide}");
        }
    }

    #[test]
    fn what_no_old_object_can_trip_on_is_no_change() {
        let object = |more: Value| json!({"type": "object", "properties": {"b": more}});
        let mut defaulted = object(json!({"type": "string", "default": "x"}));
        defaulted["required"] = json!(["b"]);
        for new in [
            defaulted,
            object(json!({"type": "object", "required": ["c"]})),
            json!({"type": "object", "minProperties": 0}),
        ] {
            assert_eq!(changes(&json!({"type": "object"}), &new), [""; 0], "{new}");
        }
    }
}
