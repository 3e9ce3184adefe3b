//! An Application's `ignoreDifferences`.

use reapply_model::Edit;
use reapply_model::value::{Value, pointer_steps};

use crate::input::ObjectId;

/// One rule: which objects, and which of their fields.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Ignored {
    rule: Value,
    paths: Vec<Vec<Part>>,
}

#[derive(Debug, Clone, PartialEq)]
enum Part {
    /// A key, or an index.
    One(String),
    Every,
}

impl Ignored {
    /// With the jq expressions that are more than a path, and are therefore left out.
    pub fn new(rule: &Value) -> (Self, Vec<String>) {
        let pointers = rule.texts("jsonPointers").map(|pointer| pointer_steps(pointer).map(Part::One).collect());
        let paths = pointers.chain(rule.texts("jqPathExpressions").filter_map(jq_path)).collect();
        let unread = rule.texts("jqPathExpressions").filter(|it| jq_path(it).is_none()).map(str::to_owned).collect();
        (Self { rule: rule.clone(), paths }, unread)
    }

    /// Whether the rule is about this object.
    pub fn covers(&self, id: &ObjectId) -> bool {
        let fits = |key, value: &str| self.rule.text(key) == "*" || self.rule.text(key) == value;
        let names = |key, value: &str| self.rule.text(key).is_empty() || self.rule.text(key) == value;
        let namespace = id.namespace.as_deref().unwrap_or_default();
        fits("group", id.group()) && fits("kind", &id.kind) && names("name", &id.name) && names("namespace", namespace)
    }

    /// Makes the ignored fields of `object` what they are in `live`.
    pub fn copy(&self, live: &Value, object: &mut Value) {
        if self.covers(&ObjectId::of(live)) {
            self.paths.iter().for_each(|path| copy(path, live, object));
        }
    }
}

fn copy(path: &[Part], from: &Value, to: &mut Value) {
    let Some((first, rest)) = path.split_first() else { return *to = from.clone() };
    match (first, to) {
        (Part::Every, Value::Array(items)) => {
            items.iter_mut().zip(from.list("")).for_each(|(item, from)| copy(rest, from, item));
        }
        (Part::One(index), Value::Array(items)) => {
            if let Some((item, from)) = index.parse().ok().and_then(|at: usize| items.get_mut(at).zip(from.get(at))) {
                copy(rest, from, item);
            }
        }
        (Part::One(key), Value::Object(members)) => match from.get(key) {
            None if rest.is_empty() => drop(members.remove(key)),
            Some(from) if rest.is_empty() => drop(members.insert(key.clone(), from.clone())),
            from => {
                members.get_mut(key).into_iter().for_each(|member| copy(rest, from.unwrap_or(&Value::Null), member))
            }
        },
        _ => {}
    }
}

/// Such as `.webhooks[]?.clientConfig.caBundle` or `.data["tls.crt"]`.
fn jq_path(expression: &str) -> Option<Vec<Part>> {
    let (mut rest, mut parts) = (expression.trim(), Vec::new());
    while !rest.is_empty() {
        let (part, after) = if let Some(inner) = rest.trim_start_matches('.').strip_prefix('[') {
            inner.split_once(']')?
        } else if let Some(quoted) = rest.strip_prefix(".\"") {
            quoted.split_once('"')?
        } else {
            let name = rest.strip_prefix('.')?;
            name.split_at(name.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(name.len()))
        };
        parts.push(if part.is_empty() { Part::Every } else { Part::One(part.trim_matches('"').to_owned()) });
        rest = after.trim_start_matches('?');
    }
    Some(parts)
}

#[test]
fn pointers_and_plain_jq_paths_are_read_and_other_expressions_are_named() {
    use reapply_model::value::json;
    let select = ".hooks[] | select(.name == \"a\")";
    let jq = [".hooks[]?.ca", ".data[\"tls.crt\"]", select];
    let (ignored, unread) =
        Ignored::new(&json!({"kind": "K", "jsonPointers": ["/a~1b", "/gone"], "jqPathExpressions": jq}));
    assert_eq!(unread, [select]);
    let object = |n: u8| json!({"kind": "K", "a/b": n, "hooks": [{"ca": n, "own": n}], "data": {"tls.crt": n}});
    let mut written = object(2);
    ignored.copy(&object(1), written.set("gone", true));
    assert_eq!(&written, object(1).each("hooks[]", |hook| hook["own"] = 2.into()));
}
