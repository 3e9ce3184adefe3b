//! Taking lists apart.

use super::{Document, Problem, Reading};
use crate::codec::yaml::{Content, Entry, Node};

/// Fills in the objects of a document, and what kubectl has against its shape.
pub(super) fn take_apart(document: &mut Document) -> Result<(), Problem> {
    let root = document.root.clone();
    document.is_list = is_list(&root);
    if root.items().is_some() {
        let cause = "kubectl takes no bare list of objects; put `---` between them, or make them the `items` of a List";
        document.reading = Reading::Stopped(Problem::on(root.line, cause));
    } else if document.is_list && root.get("apiVersion").is_none() {
        document.reading = Reading::Stopped(Problem::on(root.line, "this list has no `apiVersion`"));
    }
    add(&root, document)
}

fn kind(node: &Node) -> &str {
    node.get("kind").and_then(Node::text).unwrap_or_default()
}

/// A custom kind may end in `List` too, and then has no `items`.
fn is_list(node: &Node) -> bool {
    let is_core = node.get("apiVersion").and_then(Node::text).is_none_or(|version| version == "v1");
    kind(node).ends_with("List") && (node.get("items").is_some() || is_core)
}

fn add(node: &Node, document: &mut Document) -> Result<(), Problem> {
    if let Some(items) = node.items() {
        return items.iter().try_for_each(|item| add(item, document));
    }
    if node.entries().is_none() {
        return Err(Problem::on(node.line, "expected a Kubernetes object, with apiVersion, kind and metadata"));
    }
    if !is_list(node) {
        return add_object(node, document);
    }
    let Some(items) = node.get("items").filter(|items| !items.is_null()) else {
        let cause = "kubectl refuses a list with no `items`; write `items: []`";
        document.reading = Reading::Stopped(Problem::on(node.line, cause));
        return Ok(());
    };
    for item in items.items().ok_or_else(|| Problem::on(items.line, "`items` must be a list"))? {
        if document.reading == Reading::Read && (is_list(item) || item.items().is_some()) {
            document.reading = Reading::Refused(Problem::on(item.line, "kubectl refuses a list inside a list"));
        }
        add(&typed(item, node), document)?;
    }
    Ok(())
}

/// kubectl takes whatever has `items` for a list, and applies those in its place.
fn add_object(node: &Node, document: &mut Document) -> Result<(), Problem> {
    if let Some(items) = node.get("items") {
        let cause = format!("kubectl takes an object with `items` for a list, and never applies this {}", kind(node));
        match items.items() {
            Some([]) if !document.is_list => document.reading = Reading::Dropped(Problem::on(items.line, cause)),
            _ => return Err(Problem::on(items.line, cause)),
        }
    }
    document.objects.push(node.clone());
    Ok(())
}

/// An item with neither `apiVersion` nor `kind` has those of its typed list, as in what a server answers.
fn typed(item: &Node, list: &Node) -> Node {
    let own_kind = kind(list).strip_suffix("List").filter(|kind| !kind.is_empty());
    let is_bare = item.get("kind").is_none() && item.get("apiVersion").is_none();
    let (Some(entries), Some(kind), Some(version), true) = (item.entries(), own_kind, list.get("apiVersion"), is_bare)
    else {
        return item.clone();
    };
    let kind = Node::scalar(item.line, kind.into(), kind.into());
    let added = [("apiVersion", version.clone()), ("kind", kind)];
    let added = added.map(|(key, value)| Entry { key: key.into(), line: item.line, value });
    Node::new(item.line, Content::Map(added.into_iter().chain(entries.iter().cloned()).collect()))
}
