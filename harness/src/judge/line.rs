//! From a path to the line in the user's file.

use reapply_model::facts;

use crate::assert::{Path, Segment};
use crate::input::{Location, Manifest, Node};

/// The line of what lies at `path`, if the manifest has it.
pub(super) fn exactly(manifest: &Manifest, path: &Path) -> Option<Location> {
    let (node, depth) = follow(manifest, path);
    (depth == path.0.len()).then(|| node.at.clone())
}

/// The line of as much of `path` as the manifest has.
pub(super) fn nearest(manifest: &Manifest, path: &Path) -> Location {
    follow(manifest, path).0.at.clone()
}

fn follow<'a>(manifest: &'a Manifest, path: &Path) -> (&'a Node, usize) {
    if let [Segment::Key(map), Segment::Key(key)] = path.0.as_slice()
        && let Some([write_only, _]) = facts::write_only(&manifest.id.kind).find(|[_, into]| into == map)
        && let Some(plain) = manifest.node.get(write_only).and_then(|plain| plain.get(key))
    {
        return (plain, 2);
    }
    let mut node = &manifest.node;
    for (depth, segment) in path.0.iter().enumerate() {
        let items = node.items().unwrap_or_default();
        let inner = match segment {
            Segment::Key(key) => node.get(key).or_else(|| node.get(facts::alias("PodSpec", key)?)),
            Segment::Index(index) => items.get(*index),
            Segment::Select(keys) => {
                // An item that leaves a key to its default serves where none spells it out.
                let given = |item: &Node| {
                    let given = keys.iter().filter_map(|(key, value)| Some(item.get(key)?.text().ok()? == value));
                    given.map(|matches| matches.then_some(1)).sum::<Option<usize>>().filter(|count| *count > 0)
                };
                let best = items.iter().filter_map(|item| Some((given(item)?, item))).max_by_key(|(count, _)| *count);
                best.map(|(_, item)| item)
            }
        };
        let Some(inner) = inner else { return (node, depth) };
        node = inner;
    }
    (node, path.0.len())
}
