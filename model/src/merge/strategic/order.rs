//! The order of a merged list.

use foldhash::HashMap;

use super::Error;
use super::directive::{ORDER, PATCH, is_deletion};
use crate::go_syntax::plain_list;
use crate::value::Value;

/// Up to this length, the real server sorts by insertion.
const SHORT_LIST: usize = 20;

/// What identifies a list item: its merge key if the list has one, else all of it.
pub(super) fn identity<'v>(item: &'v Value, merge_key: Option<&str>) -> Result<&'v Value, Error> {
    match merge_key {
        None => Ok(item),
        Some(_) if !item.is_object() => Err(Error::expected("map[string]interface {}", item)),
        Some(key) => item.get(key).ok_or_else(|| Error::no_merge_key(item, key)),
    }
}

/// Where each identity first occurs in a list.
pub(super) struct Ranks<'k> {
    merge_key: Option<&'k str>,
    first: HashMap<Value, usize>,
}

impl<'k> Ranks<'k> {
    pub(super) fn of<'v>(
        items: impl IntoIterator<Item = &'v Value>,
        merge_key: Option<&'k str>,
    ) -> Result<Self, Error> {
        let mut first = HashMap::default();
        for (position, item) in items.into_iter().enumerate() {
            if merge_key.is_some() && !item.is_object() {
                return Err(Error::Misfit(format!("value for key {position} is not a map")));
            }
            first.entry(identity(item, merge_key)?.clone()).or_insert(position);
        }
        Ok(Self { merge_key, first })
    }

    pub(super) fn get(&self, item: &Value) -> Option<usize> {
        self.first.get(identity(item, self.merge_key).ok()?).copied()
    }

    /// Sorts `items` into this order, with deletions last.
    pub(super) fn sort(&self, items: &mut [Value]) {
        items.sort_by_key(is_deletion);
        let sortable = items.partition_point(|item| !is_deletion(item));
        let items = &mut items[..sortable];
        if items.len() > SHORT_LIST || items.iter().all(|item| self.get(item).is_some()) {
            return items.sort_by_cached_key(|item| self.get(item));
        }
        // To the real sort, an item with no rank is both before and after any other, so its steps show in the result.
        for next in 1..items.len() {
            let rank = self.get(&items[next]);
            let stops = |earlier: &Value| self.get(earlier).zip(rank).is_some_and(|(earlier, rank)| earlier <= rank);
            let place = items[..next].iter().rposition(stops).map_or(0, |stop| stop + 1);
            items[place..=next].rotate_right(1);
        }
    }
}

/// Puts the items that the patch names in its order, and slots the others between them by where they stood before.
pub(super) fn arrange(items: Vec<Value>, named: &Ranks<'_>, before: &Ranks<'_>) -> Result<Vec<Value>, Error> {
    items.iter().try_for_each(|item| identity(item, named.merge_key).map(drop))?;
    let mut arranged = Vec::with_capacity(items.len());
    let (mut ours, mut others): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| named.get(item).is_some());
    named.sort(&mut ours);
    before.sort(&mut others);
    let mut others = others.into_iter().peekable();
    for item in ours {
        if let Some(rank) = before.get(&item) {
            let stood_earlier = |other: &Value| before.get(other).is_some_and(|other| other < rank);
            arranged.extend(std::iter::from_fn(|| others.next_if(stood_earlier)));
        }
        arranged.push(item);
    }
    arranged.extend(others);
    Ok(arranged)
}

/// Checks that the items of `patch` occur in `order`, in that order.
pub(super) fn check(patch: &[Value], order: &[Value], merge_key: Option<&str>) -> Result<(), Error> {
    if order.is_empty() {
        return Ok(());
    }
    let mut remaining = order.iter();
    'items: for item in patch.iter().filter(|item| !is_deletion(item)) {
        if item.get(PATCH).is_some() && remaining.len() > 0 {
            continue;
        }
        for candidate in remaining.by_ref() {
            if identity(item, merge_key)? == identity(candidate, merge_key)? {
                continue 'items;
            }
        }
        let (patch, order) = (plain_list(patch), plain_list(order));
        return Err(Error::Misfit(format!(
            "The order in patch list:\n{patch}\n doesn't match {ORDER} list:\n{order}\n"
        )));
    }
    Ok(())
}
