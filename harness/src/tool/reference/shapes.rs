//! Shapes of a value that field sets record badly.

use itertools::Itertools;
use reapply_model::Edit;
use reapply_model::merge::{Element, path_to};
use reapply_model::schema::{ListRelation, Shape, Type};
use reapply_model::value::{Map, Value};

/// Whether a keyed list has two items of one key. The server stores those, but server-side apply refuses them.
pub(super) fn has_repeats(ty: &Type, value: &Value) -> bool {
    let is_keyed = |ty: &Type| matches!(&ty.shape, Shape::List(list) if list.relation != ListRelation::Atomic);
    anywhere(ty, value, &|ty, list| is_keyed(ty) && keys(ty, list).iter().tuple_combinations().any(|(a, b)| a == b))
}

/// Whether `test` holds of `value`, or of anything in it that has a type.
fn anywhere(ty: &Type, value: &Value, test: &dyn Fn(&Type, &Value) -> bool) -> bool {
    test(ty, value)
        || ty.items().is_some_and(|ty| value.list("").iter().any(|item| anywhere(ty, item, test)))
        || value.members().any(|(key, member)| ty.member(key).is_some_and(|ty| anywhere(ty, member, test)))
}

/// What identifies each item of a keyed list or a set.
pub(super) fn keys(ty: &Type, list: &Value) -> Vec<Element> {
    let key = |index: usize| path_to(ty, list, &[index.into()])?.pop();
    (0..list.as_array().map_or(0, Vec::len)).filter_map(key).collect()
}

pub(super) fn holds_empty_list(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(|all| all.values().any(holds_empty_list))
}

pub(super) fn has_empty_struct(ty: &Type, value: &Value) -> bool {
    anywhere(ty, value, &|ty, it| matches!(ty.shape, Shape::Struct(_)) && it.as_object().is_some_and(Map::is_empty))
}

/// Whether a set holds objects or lists. A CRD may declare that, but the server cannot then track the object's owners.
pub(super) fn has_untrackable_set(ty: &Type, value: &Value) -> bool {
    let is_set = |ty: &Type| matches!(&ty.shape, Shape::List(list) if list.relation == ListRelation::Set);
    anywhere(ty, value, &|ty, set| is_set(ty) && set.list("").iter().any(|item| item.is_object() || item.is_array()))
}
