//! What Flux cannot read, since every file goes through kustomize.

use crate::input::{InputError, Location, Node, ObjectId, decode};

/// The first repeated key, or key that is a number, with the object that has it.
pub(crate) fn fault(bytes: &[u8], at: &Location) -> Option<(ObjectId, InputError)> {
    let text = decode(bytes, at).ok()?;
    let (documents, lines) = (Node::documents(&text, at).ok()?, text.lines().collect::<Vec<_>>());
    if let Err(error) = Node::distinct_documents(&text, at) {
        let holder = documents.iter().rfind(|document| document.at.line <= error.at.line)?;
        return Some((ObjectId::of(&holder.to_value()), error));
    }
    documents
        .iter()
        .find_map(|root| Some((numeric_key(root, &lines)?, root)))
        .map(|(error, root)| (ObjectId::of(&root.to_value()), error))
}

fn numeric_key(node: &Node, lines: &[&str]) -> Option<InputError> {
    let is_bare = |key: &str, value: &Node| {
        let line = value.at.line.and_then(|line| lines.get(line.checked_sub(1)?));
        line.is_some_and(|line| line.split([' ', '{', ',']).any(|word| word.strip_suffix(':') == Some(key)))
    };
    let in_map = node.entries().unwrap_or_default().iter().find_map(|(key, value)| {
        match key.parse::<i64>().is_ok() && is_bare(key, value) {
            true => {
                Some(value.error(format_args!("kustomize cannot read the number {key} as a key; put it in quotes")))
            }
            false => numeric_key(value, lines),
        }
    });
    in_map.or_else(|| node.items().unwrap_or_default().iter().find_map(|item| numeric_key(item, lines)))
}
