//! The fields in which two values of one type differ.

use super::form::{Form, Parts, identified, identify};
use crate::codec::typed::Unwritten;
use crate::merge::equality::{same, same_sort};
use crate::merge::{Element, FieldSet};
use crate::schema::List;
use crate::value::{Map, Value};

#[derive(Debug, Clone, Default)]
pub(super) struct Changes {
    /// Added or modified.
    pub(super) written: FieldSet,
    pub(super) removed: FieldSet,
}

impl Changes {
    pub(super) fn between(form: Form<'_>, old: &Value, new: &Value) -> Self {
        compare(form, Some(old), Some(new))
    }

    pub(super) fn outside(self, roots: &FieldSet) -> Self {
        Self { written: self.written.outside(roots), removed: self.removed.outside(roots) }
    }

    fn marked(self, written: bool, removed: bool) -> Self {
        Self { written: self.written.or_member(written), removed: self.removed.or_member(removed) }
    }
}

/// The fields that an update writes though their JSON stays the same. The real server compares atomic lists as Go's own,
/// where anything `unwritten` makes the new one differ from what storage gave back.
pub(super) fn rewritten(form: Form<'_>, new: &Value, unwritten: &Value) -> FieldSet {
    if unwritten.is_null() {
        return FieldSet::EMPTY;
    }
    let parts: Vec<_> = match form.parts(new) {
        Some(Parts::Members(members)) => {
            let within = |name: &str, new| rewritten(form.field(name), new, &unwritten[name]);
            members.iter().map(|(name, new)| (Element::field(name), within(name, new))).collect()
        }
        Some(Parts::Items(list, items)) => {
            let within = |(new, unwritten)| (identify(list, new), rewritten(Form::of(&list.items), new, unwritten));
            items.iter().zip(unwritten.as_array().into_iter().flatten()).map(within).collect()
        }
        None => return FieldSet::EMPTY.with_member(lies_in_list(new, unwritten)),
    };
    FieldSet::branch(parts)
}

fn lies_in_list(value: &Value, unwritten: &Value) -> bool {
    let mut members = unwritten.members();
    value.is_array() && Unwritten::holds(unwritten, value)
        || members.any(|(name, part)| lies_in_list(&value[name], part))
}

/// The changes to the parts of one value, as they are found.
#[derive(Default)]
struct Found {
    written: Vec<(Element, FieldSet)>,
    removed: Vec<(Element, FieldSet)>,
}

impl Found {
    fn add(&mut self, element: impl Fn() -> Element, changes: Changes) {
        for (found, set) in [(&mut self.written, changes.written), (&mut self.removed, changes.removed)] {
            if !set.is_empty() {
                found.push((element(), set));
            }
        }
    }

    fn members(&mut self, form: Form<'_>, old: Option<&Map>, new: Option<&Map>) {
        let mut shared = 0;
        for (name, after) in new.into_iter().flatten() {
            let before = old.and_then(|old| old.get(name));
            shared += usize::from(before.is_some());
            if after.is_object() || after.is_array() || before != Some(after) {
                self.add(|| Element::field(name), compare(form.field(name), before, Some(after)));
            }
        }
        for (name, before) in old.filter(|old| old.len() > shared).into_iter().flatten() {
            if !new.is_some_and(|new| new.contains_key(name)) {
                self.add(|| Element::field(name), compare(form.field(name), Some(before), None));
            }
        }
    }

    fn items(&mut self, list: &List, old: &[Value], new: &[Value]) {
        let (old, new) = (identified(list, old), identified(list, new));
        let (mut old, mut new) = (old.as_slice(), new.as_slice());
        while let Some(element) = old.first().into_iter().chain(new.first()).map(|(element, _)| element).min() {
            let run = |items: &[(Element, &Value)]| items.iter().take_while(|(other, _)| other == element).count();
            let (before, after);
            ((before, old), (after, new)) = (old.split_at(run(old)), new.split_at(run(new)));
            self.add(|| element.clone(), compare_group(Form::of(&list.items), before, after));
        }
    }
}

/// Compares the items that have one identity. Where there are several, they count as one atomic value.
fn compare_group(form: Form<'_>, old: &[(Element, &Value)], new: &[(Element, &Value)]) -> Changes {
    fn only<'v>(group: &[(Element, &'v Value)]) -> Option<&'v Value> {
        if let [(_, item)] = group { Some(item) } else { None }
    }
    if old.len() > 1 && new.len() > 1 {
        let unchanged = old.len() == new.len() && old.iter().zip(new).all(|(old, new)| same(old.1, new.1));
        return Changes::default().marked(!unchanged, false);
    }
    compare(form, only(old), only(new)).marked(new.len() > 1, old.len() > 1)
}

fn compare(form: Form<'_>, old: Option<&Value>, new: Option<&Value>) -> Changes {
    let (old_parts, new_parts) = (old.and_then(|old| form.parts(old)), new.and_then(|new| form.parts(new)));
    let mut found = Found::default();
    match (old_parts, new_parts) {
        (Some(Parts::Members(old)), Some(Parts::Members(new))) => found.members(form, Some(old), Some(new)),
        (Some(Parts::Members(old)), _) => found.members(form, Some(old), None),
        (_, Some(Parts::Members(new))) => found.members(form, None, Some(new)),
        (Some(Parts::Items(list, old)), Some(Parts::Items(_, new))) if old != new => found.items(list, old, new),
        (Some(Parts::Items(list, old)), None) => found.items(list, old, &[]),
        (None, Some(Parts::Items(list, new))) => found.items(list, &[], new),
        _ => {}
    }
    let written = match (old, new) {
        (Some(old), Some(new)) if old_parts.is_none() && new_parts.is_none() => !same(old, new),
        // Filling a null or emptying to one changes the parts alone.
        (Some(old), Some(new)) => !(same_sort(old, new) || old.is_null() || new.is_null()),
        _ => new.is_some(),
    };
    Changes { written: FieldSet::branch(found.written), removed: FieldSet::branch(found.removed) }
        .marked(written, old.is_some() && new.is_none())
}
