//! Merges a patch into a list.

use foldhash::{HashMap, HashSet};

use super::Error;
use super::directive::{self, PATCH};
use super::maps::Target;
use super::order::{self, Ranks, arrange, identity};
use super::strategy::Strategy;
use crate::go_syntax::{joined, plain_list, type_name};
use crate::value::Value;

/// Whether the items of these lists, which must all be of one type, are objects. `None` if there are none.
pub(super) fn holds_objects(lists: &[&[Value]]) -> Result<Option<bool>, Error> {
    let mut items = lists.iter().copied().flatten();
    let Some(first) = items.next() else { return Ok(None) };
    if first.is_array() {
        return Err(Error::ListOfLists);
    }
    if first.is_null() || items.any(|item| type_name(item) != type_name(first)) {
        let shown = joined(lists.iter().map(|list| plain_list(list)), " ");
        return Err(Error::Misfit(format!("list element types are not identical: [{shown}]")));
    }
    Ok(Some(first.is_object()))
}

impl Target {
    /// Merges `patch` into `items`. Gives the order that a `$setElementOrder` beside it takes for the old one.
    pub(super) fn merge_list<'t>(
        self,
        strategy: Strategy<'t>,
        items: &mut Vec<Value>,
        patch: Vec<Value>,
    ) -> Result<Ranks<'t>, Error> {
        match holds_objects(&[items, &patch])? {
            Some(true) => self.merge_objects(strategy, items, patch),
            _ => {
                let (named, before) = (Ranks::of(&patch, strategy.merge_key)?, Ranks::of(&*items, strategy.merge_key)?);
                let mut seen = HashSet::default();
                let distinct = items.drain(..).chain(patch).filter(|item| seen.insert(item.clone())).collect();
                *items = arrange(distinct, &named, &before)?;
                Ok(before)
            }
        }
    }

    fn merge_objects<'t>(
        self,
        strategy: Strategy<'t>,
        items: &mut Vec<Value>,
        patch: Vec<Value>,
    ) -> Result<Ranks<'t>, Error> {
        let Some(key) = strategy.merge_key else {
            return Err(Error::Misfit(format!(
                "cannot merge lists without merge key for {}",
                strategy.schema.go_kind()
            )));
        };
        let (directives, mut changes): (Vec<_>, Vec<_>) = patch.into_iter().partition(|item| item.get(PATCH).is_some());
        let (mut deleted, mut replace) = (HashSet::default(), false);
        for item in &directives {
            match item[PATCH].as_str() {
                Some("delete") => drop(deleted.insert(identity(item, Some(key))?)),
                Some("replace") => replace = true,
                Some("merge") => {
                    return Err(Error::Misfit("merging lists cannot yet be specified in the patch".to_owned()));
                }
                _ => return Err(Error::unknown_directive(&item[PATCH], item)),
            }
        }
        // One deletion takes every item with that key.
        let length = items.len();
        items.retain(|item| !item.get(key).is_some_and(|key| deleted.contains(key)));
        if replace {
            let replaced = std::mem::replace(items, std::mem::take(&mut changes));
            let own = Ranks::of(&*items, Some(key))?;
            own.sort(items);
            return Ranks::of(&replaced, Some(key));
        }

        let named = Ranks::of(&changes, Some(key))?;
        let before = Ranks::of(&*items, Some(key))?;
        let mut positions: HashMap<Value, usize> = HashMap::default();
        for (position, item) in items.iter().enumerate() {
            positions.entry(item[key].clone()).or_insert(position);
        }
        for change in changes {
            // Of several items with one key, every change lands on the first.
            let position = *positions.entry(change[key].clone()).or_insert(items.len());
            match (items.get_mut(position), change) {
                (Some(Value::Object(item)), Value::Object(change)) => self.merge_map(strategy.schema, item, change)?,
                (_, new) => items.push(new),
            }
        }
        // The real merge edits the old list in place, so new items that fill the room left by deletions count as old.
        let seemingly_before = Ranks::of(items.iter().take(length), Some(key))?;
        *items = arrange(std::mem::take(items), &named, &before)?;
        Ok(seemingly_before)
    }

    /// The list that results from a `$setElementOrder`, and from the changes beside it. `None` if there is no list.
    pub(super) fn merge_list_in_order(
        self,
        strategy: Strategy<'_>,
        current: Option<Vec<Value>>,
        changes: Option<Vec<Value>>,
        order: &[Value],
    ) -> Result<Option<Vec<Value>>, Error> {
        let lists = [current.as_deref().unwrap_or_default(), changes.as_deref().unwrap_or_default()];
        order::check(lists[1], order, strategy.merge_key)?;
        let occupied = holds_objects(&lists)?.is_some();
        let (merged, before) = match (current, changes) {
            (None, None) => return Ok(None),
            _ if !occupied => return Err(Error::Misfit("no elements in any of the given slices".to_owned())),
            (Some(mut current), Some(changes)) if strategy.merge => {
                let before = self.merge_list(strategy, &mut current, changes)?;
                (current, before)
            }
            (Some(current), changes) => {
                let before = Ranks::of(&current, strategy.merge_key)?;
                (changes.unwrap_or(current), before)
            }
            (None, Some(mut changes)) => {
                changes.retain_mut(|item| self == Self::OldObject || directive::strip(item));
                (changes, Ranks::of([], strategy.merge_key)?)
            }
        };
        arrange(merged, &Ranks::of(order, strategy.merge_key)?, &before).map(Some)
    }
}
