//! Makes the patch between two objects.

use super::Error;
use super::directive::{DELETIONS, ORDER, PATCH, RETAIN_KEYS};
use super::lists::holds_objects;
use super::order::{Ranks, identity};
use super::strategy::{Schema, Strategy};
use crate::go_syntax::plain;
use crate::value::{Map, Value, json};

/// Which differences go into the patch.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    writes: bool,
    deletions: bool,
}

/// The parts of a patch that are about one merged list.
#[derive(Default)]
struct ListPatch {
    changes: Vec<Value>,
    deletions: Vec<Value>,
    order: Vec<Value>,
}

impl Wanted {
    pub(super) const EVERYTHING: Self = Self { writes: true, deletions: true };
    pub(super) const WRITES: Self = Self { writes: true, deletions: false };
    pub(super) const DELETIONS: Self = Self { writes: false, deletions: true };

    pub(super) fn between(self, schema: Schema<'_>, old: &Map, new: &Map) -> Result<Map, Error> {
        let mut patch = Map::new();
        for (key, after) in new {
            let before = old.get(key);
            let differs = before != Some(after);
            let write = match (before, after) {
                (Some(Value::Object(before)), Value::Object(after)) => match schema.map(key) {
                    // A field that is replaced whole is sent even when it is unchanged.
                    Ok(strategy) if strategy.replace => true,
                    Ok(strategy) => {
                        let below = self.within(strategy, before, after)?;
                        patch.extend((!below.is_empty()).then(|| (key.clone(), below.into())));
                        false
                    }
                    Err(unknown) if differs => return Err(unknown),
                    Err(_) => false,
                },
                (Some(Value::Array(before)), Value::Array(after)) => match schema.list(key) {
                    Ok(strategy) if strategy.merge => {
                        let ListPatch { changes, deletions, order } = self.lists(strategy, before, after)?;
                        let parts = [
                            (key.clone(), changes),
                            (format!("{DELETIONS}/{key}").into(), deletions),
                            (format!("{ORDER}/{key}").into(), order),
                        ];
                        let filled = parts.into_iter().filter(|(_, list)| !list.is_empty());
                        patch.extend(filled.map(|(key, list)| (key, list.into())));
                        false
                    }
                    Err(unknown) if differs => return Err(unknown),
                    _ => differs,
                },
                _ => differs,
            };
            if write && self.writes {
                patch.insert(key.clone(), after.clone());
            }
        }
        if self.deletions {
            patch.extend(old.keys().filter(|key| !new.contains_key(key)).map(|key| (key.clone(), Value::Null)));
        }
        Ok(patch)
    }

    /// The patch for a field or a list item, with `$retainKeys` where the strategy asks for it.
    fn within(self, strategy: Strategy<'_>, old: &Map, new: &Map) -> Result<Map, Error> {
        fn set(members: &Map) -> impl Iterator<Item = &str> {
            members.iter().filter(|(_, value)| !value.is_null()).map(|(key, _)| key.as_str())
        }
        let mut patch = self.between(strategy.schema, old, new)?;
        if strategy.retain_keys && (!patch.is_empty() || set(old).any(|key| !new.contains_key(key))) {
            let mut retained: Vec<&str> = set(new).collect();
            retained.sort_unstable();
            patch.extend((!retained.is_empty()).then(|| (RETAIN_KEYS.to_owned(), retained.into())));
        }
        Ok(patch)
    }

    fn lists(self, strategy: Strategy<'_>, old: &[Value], new: &[Value]) -> Result<ListPatch, Error> {
        if old.is_empty() {
            let changes = if self.writes { new.to_vec() } else { Vec::new() };
            return Ok(ListPatch { changes, ..ListPatch::default() });
        }
        match holds_objects(&[old, new])? {
            Some(true) => self.objects(strategy, strategy.merge_key.unwrap_or_default(), old, new),
            _ => self.scalars(old, new),
        }
    }

    fn objects(self, strategy: Strategy<'_>, key: &str, old: &[Value], new: &[Value]) -> Result<ListPatch, Error> {
        let (mut changes, mut deletions) = (Vec::new(), Vec::new());
        for pair in pair_up(by_text(old, Some(key))?, by_text(new, Some(key))?) {
            match pair {
                (Some(Value::Object(before)), Some(item @ Value::Object(after))) => {
                    let mut change = self.within(strategy, before, after)?;
                    if !change.is_empty() {
                        change.insert(key, item[key].clone());
                        changes.push(change.into());
                    }
                }
                (None, Some(added)) if self.writes => changes.push(added.clone()),
                // This also deletes the duplicates that `new` keeps.
                (Some(dropped), None) if self.deletions => {
                    deletions.push(json!({ key: dropped[key], PATCH: "delete" }))
                }
                _ => {}
            }
        }
        Ranks::of(new, Some(key))?.sort(&mut changes);
        changes.append(&mut deletions);
        let reordered = self.writes && !old.iter().map(|item| &item[key]).eq(new.iter().map(|item| &item[key]));
        let ordered = new.iter().filter(|_| reordered || !changes.is_empty());
        let order = ordered.map(|item| json!({ key: item[key] })).collect();
        Ok(ListPatch { changes, deletions, order })
    }

    fn scalars(self, old: &[Value], new: &[Value]) -> Result<ListPatch, Error> {
        let mut patch = ListPatch::default();
        let old = by_text(old, None)?;
        // kubectl compares the new order with the old list after sorting that, so an unsorted list never looks unchanged.
        let reordered = self.writes && !old.iter().map(|(_, item)| *item).eq(new);
        for pair in pair_up(old, by_text(new, None)?) {
            match pair {
                (None, Some(added)) if self.writes => patch.changes.push(added.clone()),
                (Some(dropped), None) if self.deletions => patch.deletions.push(dropped.clone()),
                _ => {}
            }
        }
        patch.deletions.dedup();
        Ranks::of(new, None)?.sort(&mut patch.changes);
        if reordered || !patch.deletions.is_empty() {
            patch.order = new.to_vec();
        }
        Ok(patch)
    }
}

/// The items, sorted by the text of their identity. kubectl's sort reverses those that have the same.
fn by_text<'v>(items: &'v [Value], merge_key: Option<&str>) -> Result<Vec<(String, &'v Value)>, Error> {
    let labelled = items.iter().rev().map(|item| Ok((plain(identity(item, merge_key)?), item)));
    let mut sorted = labelled.collect::<Result<Vec<_>, Error>>()?;
    sorted.sort_by(|left, right| left.0.cmp(&right.0));
    Ok(sorted)
}

/// Matches the items of two sorted lists, one to one.
fn pair_up<'v>(
    old: Vec<(String, &'v Value)>,
    new: Vec<(String, &'v Value)>,
) -> impl Iterator<Item = (Option<&'v Value>, Option<&'v Value>)> {
    let pairs = itertools::merge_join_by(old, new, |before, after| before.0.cmp(&after.0));
    pairs.map(|pair| pair.map_any(|(_, item)| item, |(_, item)| item).left_and_right())
}
