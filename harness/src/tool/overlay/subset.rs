//! What the renderer takes. kustomize has its own YAML reader, and its own uses for some metadata.

use std::fmt::Display;
use std::sync::LazyLock;

use reapply_model::schema::{Profile, Shape, Type};
use reapply_model::value::{Key, Value};
use regex::Regex;

use crate::input::{InputError, Location, Node, ObjectId, Source};

/// Anchors and tags, merge keys, directives, `...`, more than `---` on its line, odd line breaks, JSON objects in a row.
static UNUSUAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?m)(^ *|[:?-] +|[\[{,] *)[&!]|<< *:|^%|^\.\.\.|^---.",
        r"|[\r\u{85}\u{2028}\u{2029}\u{feff}]|\A\s*\{(?s:.*)\}\s*\{"
    ))
});
/// The start of a block scalar that keeps its last newline. kubectl adds one that a file lacks, and kustomize does not.
static BLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)[|>][+0-9]*[ \t]*(#.*)?$"));
/// What might be a date, or a number in base 60.
static TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[-+]?[0-9_]+[-:][0-9]"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

pub(super) fn lacks(node: &Node, what: impl Display) -> InputError {
    node.error(format_args!("the built-in renderer has no {what}"))
}

/// A key that is not modelled must not be passed over.
pub(super) fn only(map: &Node, keys: &[&str]) -> Result<(), InputError> {
    let other = map.entries()?.iter().find(|(key, _)| !keys.contains(&key.as_str()));
    other.map_or(Ok(()), |(key, node)| Err(lacks(node, format_args!("`{key}`"))))
}

pub(super) fn string(node: &Node) -> Result<&str, InputError> {
    if node.to_value().is_string() { node.text() } else { Err(node.error("expected text; put it in quotes")) }
}

pub(super) fn text_of(file: &Source) -> Result<String, InputError> {
    let bytes = file.is_regular().then(|| file.bytes()).transpose()?;
    let text = bytes.as_deref().and_then(|bytes| str::from_utf8(bytes).ok());
    let text = text.ok_or_else(|| file.error("the built-in renderer reads only regular files in UTF-8"))?;
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n"))
}

/// The documents of a resource or a patch, if kustomize reads them as Kubernetes does.
pub(super) fn documents(text: &str, file: &Location) -> Result<Vec<Node>, InputError> {
    let block = || BLOCK.find(text).filter(|_| !text.ends_with('\n'));
    let unusual = UNUSUAL.find(text).or_else(block).map(|found| found.end());
    if let Some(offset) = unusual {
        let line = file.on_line(text[..offset].matches('\n').count() + 1);
        return Err(line.error("the built-in renderer reads only plain YAML, with no anchor, tag or odd line ending"));
    }
    let roots = Node::distinct_documents(text, file)?;
    roots.iter().try_for_each(check_scalars)?;
    Ok(roots)
}

/// kustomize reads YAML 1.2 with timestamps, and drops a key with nothing after it from what it patches.
fn check_scalars(node: &Node) -> Result<(), InputError> {
    if let Ok(items) = node.items() {
        return items.iter().try_for_each(check_scalars);
    }
    if let Ok(entries) = node.entries() {
        return entries.iter().try_for_each(|(key, member)| {
            let is_word = !key.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c));
            let is_word = is_word && !["", "true", "false", ".inf", ".nan"].contains(&key.as_str());
            if is_word { check_scalars(member) } else { Err(lacks(member, format_args!("keys such as `{key}`"))) }
        });
    }
    let (written, value) = (node.written(), node.to_value());
    let is_clear = match &value {
        Value::String(text) => !TIME.is_match(text),
        Value::Number(number) => match number.as_i64().filter(|whole| whole.unsigned_abs() < 1 << 53) {
            Some(whole) => written == whole.to_string() || written == format!("0{whole:o}"),
            None => number.as_f64().is_some_and(|float| float.fract() != 0.0 && written == float.to_string()),
        },
        _ => written == value.to_string().as_str(),
    };
    if is_clear { Ok(()) } else { Err(lacks(node, "values that YAML 1.1 and 1.2 may read differently")) }
}

/// kustomize keeps its own records among the annotations, and so rewrites them all.
pub(super) fn check_object(object: &mut Value, at: &Node) -> Result<(), InputError> {
    let id = ObjectId::of(object);
    let metadata = object["metadata"].as_object_mut().ok_or_else(|| lacks(at, "objects with no metadata"))?;
    metadata.retain(|key, value| key != "annotations" || value.as_object().is_none_or(|all| !all.is_empty()));
    let is_plain = |(key, value): (&Key, &Value)| {
        value.is_string() && !key.contains("config.kubernetes.io/") && !key.contains("config.k8s.io/")
    };
    let maps = ["labels", "annotations"].into_iter().filter_map(|key| metadata.get(key));
    if !maps.into_iter().all(|map| map.as_object().is_some_and(|map| !map.is_empty() && map.iter().all(is_plain))) {
        return Err(lacks(at, "labels and annotations that are empty, are not text, or are kustomize's own"));
    }

    let is_cluster_scoped =
        || Profile::all().iter().flat_map(Profile::resources).any(|it| it.kind == id.kind && !it.namespaced);
    if metadata.contains_key("namespace") && (id.namespace.is_none() || is_cluster_scoped()) {
        return Err(lacks(at, "empty namespaces, or namespaces on cluster-scoped objects"));
    }
    if id.name.is_empty() || id.kind.ends_with("List") || id.kind == "Namespace" && !id.is_namespace() {
        return Err(lacks(at, "objects with no name, or of such a kind"));
    }
    let ty = Profile::all().iter().rev().find_map(|profile| profile.type_of(&id.api_version, &id.kind));
    if ty.is_none_or(|ty| fits(object, &ty)) { Ok(()) } else { Err(lacks(at, "fields of the wrong shape")) }
}

/// kustomize looks for names in built-in objects, and fails if it meets a scalar on the way.
fn fits(value: &Value, ty: &Type) -> bool {
    match (value, &ty.shape) {
        (Value::Null, _) | (_, Shape::Any | Shape::Special(_)) => true,
        (Value::Array(items), Shape::List(list)) => items.iter().all(|it| !it.is_null() && fits(it, &list.items)),
        (Value::Object(map), Shape::Map(_) | Shape::Struct(_)) => {
            map.iter().all(|(key, member)| ty.member(key).is_none_or(|ty| fits(member, ty)))
        }
        (Value::Array(_) | Value::Object(_), _) | (_, Shape::List(_) | Shape::Map(_) | Shape::Struct(_)) => false,
        _ => true,
    }
}
