//! Which object a line of a tool's output is about.

use super::Act;
use crate::input::ObjectId;

/// A line is about an object if it has its name as a word, and also its kind if another object shares that name.
pub(crate) fn is_about(line: &str, id: &ObjectId, act: &Act) -> bool {
    let words =
        || line.split(|c: char| !c.is_alphanumeric() && !"-._:".contains(c)).map(|word| word.trim_matches(['.', ':']));
    let kind = id.kind.to_lowercase();
    let is_kind = |word: &str| {
        let word = word.to_lowercase();
        word.split(['.', ':']).any(|part| part == kind || part.strip_suffix('s') == Some(&kind))
    };
    let is_shared = act.objects.iter().any(|other| other.id.name == id.name && other.id.kind != id.kind);
    words().any(|word| word == id.name) && (!is_shared || words().any(is_kind))
}
