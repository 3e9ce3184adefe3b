//! The fields that a value mentions, and how a type reshapes a set of fields.

use super::form::{Form, Parts, identified};
use crate::merge::{Element, FieldSet};
use crate::schema::Type;
use crate::value::{Map, Value};

/// The fields that applying `object` claims, those that identify it included.
pub fn fields_of(ty: &Type, object: &Value) -> FieldSet {
    mentioned(Form::of(ty), object).with_member(false)
}

/// What a manager comes to own by applying `value`: its leaves, list items and map entries, but not the structs and
/// lists that only hold them. An empty struct is owned, and an empty associative list is not.
pub(super) fn mentioned(form: Form<'_>, value: &Value) -> FieldSet {
    match form.parts(value) {
        Some(Parts::Members(members)) => {
            let children = members.iter().map(|(name, member)| {
                let (form, declared) = form.member(name).unwrap_or((Form::Opaque, false));
                let hollow = member.is_null() || member.as_object().is_some_and(Map::is_empty);
                (Element::field(name), mentioned(form, member).or_member(hollow || !declared))
            });
            FieldSet::branch(children.collect())
        }
        Some(Parts::Items(list, items)) => {
            let items = identified(list, items);
            let children = items.chunk_by(|left, right| left.0 == right.0).filter_map(|group| match group {
                [(element, item)] => Some((element.clone(), mentioned(Form::of(&list.items), item).with_member(true))),
                // Duplicates are owned together, as one leaf.
                _ => group.first().map(|(element, _)| (element.clone(), FieldSet::LEAF)),
            });
            FieldSet::branch(children.collect())
        }
        None => FieldSet::EMPTY.with_member(form.is_atomic() || !matches!(form, Form::List(_))),
    }
}

/// The set, and every declared field on the way to one of its paths.
pub(super) fn with_holders(form: Form<'_>, set: &FieldSet) -> FieldSet {
    set.map_children(|element, below| {
        if below.children().is_empty() {
            return below.clone();
        }
        let declared =
            matches!(element, Element::Field(name) if form.member(name).is_some_and(|(_, declared)| declared));
        with_holders(form.under(element), below).or_member(declared)
    })
}

/// The set after a change of schema: whoever owned part of what is now atomic owns all of it. `None` if it stands.
pub(super) fn coarsened(form: Form<'_>, set: &FieldSet) -> Option<FieldSet> {
    if !follows_schema(form) {
        return None;
    }
    if form.is_atomic() {
        return Some(FieldSet::LEAF);
    }
    let branches = set.children().iter().filter(|(_, below)| !below.children().is_empty());
    let changed =
        branches.filter_map(|(element, below)| Some((element.clone(), coarsened(form.under(element), below)?)));
    let changed = FieldSet::branch(changed.collect());
    (!changed.is_empty()).then(|| set.map_children(|element, below| changed.under(element).unwrap_or(below).clone()))
}

/// What old releases make of the set: they take an owned empty map or list for one that used to be atomic, and give its
/// owner all that `present` has in it.
pub(super) fn refined(form: Form<'_>, set: &FieldSet, present: &FieldSet) -> FieldSet {
    if !follows_schema(form) {
        return set.clone();
    }
    if set.is_member() && set.children().is_empty() {
        return set.union(present);
    }
    set.map_children(|element, below| match present.under(element) {
        Some(present) => refined(form.under(element), below, present),
        None => below.clone(),
    })
}

/// Whether the form has declared parts. Scalars and free-form maps are left alone when a schema changes.
fn follows_schema(form: Form<'_>) -> bool {
    match form {
        Form::Map { values, .. } => !matches!(Form::of(values), Form::Deduced),
        Form::Struct(declared) => !declared.fields().is_empty(),
        Form::List(_) => true,
        _ => false,
    }
}
