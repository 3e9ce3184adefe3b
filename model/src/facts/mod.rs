//! What is known of the fields of built-in kinds, and no published schema says.
//!
//! A fact is about a field of a Go type, named without its package. So it holds in every API version, and wherever the
//! type is embedded, and never for a label or a custom resource's field that happens to have the same name.

mod gated;
mod immutable;
mod pattern;
mod table;

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};

pub use self::gated::{GatedField, gate_hiding, gated_fields};
pub use self::immutable::{Mutability, is_immutable, mutabilities};
use self::table::{FIELDS, UNIONS};
pub use self::table::{GENERATED_LABELS, INITIAL_NAMESPACES, LAST_APPLIED, SERVERS_OWN, STRING_DATA, UPDATE_COUNTER};
use crate::schema::Type;
use crate::value::{Key, Map, Value};

/// One thing that is known of a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    /// The server picks a value anew for each install, unless the manifest gives one.
    Generated,
    /// It holds an address, or several, from the cluster's range for Services.
    Address,
    /// The server or a controller fills it in once, and it must stay though no manifest has it.
    Assigned,
    /// The server keeps it as it is, whatever an update says.
    Kept,
    /// The server takes the old value for an update that has none.
    Inherited,
    /// The server counts the object's updates in it, whatever a manifest says.
    Counter,
    /// An old name of that field. The server fills each in from the other, and the other wins.
    AliasOf(&'static str),
    /// The server fills each of the two in from the other, but neither stands for the other.
    TwinOf(&'static str),
    /// Write-only: the server moves its entries into that field, in base64.
    EncodedInto(&'static str),
    /// A keyed list whose order has a meaning.
    Ordered,
    /// Its values are secret.
    Secret,
}

/// Fields of one type that exclude each other.
#[derive(Debug, Clone, Copy)]
enum Union {
    OneOf(&'static [&'static str]),
    /// Every field of the type but these.
    AllBut(&'static [&'static str]),
    /// `member` has a place only while the field `key` has `value`.
    OnlyIf {
        member: &'static str,
        key: &'static str,
        value: &'static str,
    },
}

/// The name under which a type's facts stand. Empty for a custom kind's types.
pub fn type_name(ty: &Type) -> &str {
    ty.go_name.rsplit('.').next().unwrap_or_default()
}

/// Each field of the named type of which something is known, once for each fact.
pub fn of(type_name: &str) -> impl Iterator<Item = (&'static str, Fact)> {
    let rows = FIELDS.iter().filter(move |(name, ..)| *name == type_name);
    rows.flat_map(|(_, field, facts)| facts.iter().map(|fact| (*field, *fact)))
}

/// The fields of the named type of which `fact` holds.
pub fn fields(type_name: &str, fact: Fact) -> impl Iterator<Item = &'static str> {
    of(type_name).filter(move |(_, known)| *known == fact).map(|(field, _)| field)
}

/// Whether `fact` holds of this field of the named type.
pub fn holds(type_name: &str, field: &str, fact: Fact) -> bool {
    fields(type_name, fact).any(|known| known == field)
}

/// Whether `fact` holds of a field of this name in any type. Custom kinds embed built-in types without naming them.
pub fn holds_anywhere(field: &str, fact: Fact) -> bool {
    FIELDS.iter().any(|(_, name, facts)| *name == field && facts.contains(&fact))
}

/// The old name of a field of the named type, if it has one.
pub fn alias(type_name: &str, field: &str) -> Option<&'static str> {
    of(type_name).find(|(_, fact)| matches!(fact, Fact::AliasOf(name) if *name == field)).map(|(alias, _)| alias)
}

/// Each two fields of the named type that the server fills in from each other. The first wins.
pub fn twins(type_name: &str) -> impl Iterator<Item = [&'static str; 2]> {
    of(type_name).filter_map(|(field, fact)| match fact {
        Fact::AliasOf(other) | Fact::TwinOf(other) => Some([other, field]),
        _ => None,
    })
}

/// Each write-only field of the named type, with the field that the server moves its entries into.
pub fn write_only(type_name: &str) -> impl Iterator<Item = [&'static str; 2]> {
    of(type_name)
        .filter_map(|(field, fact)| if let Fact::EncodedInto(into) = fact { Some([field, into]) } else { None })
}

/// `object` with the entries of its write-only fields where the server puts them. One that the server would refuse stays
/// as it is.
pub fn encoded<'a>(type_name: &str, object: &'a Value) -> Cow<'a, Value> {
    let encode = |(key, text): (&Key, &Value)| {
        let text = if text.is_null() { "" } else { text.as_str()? };
        Some((key.clone(), BASE64_STANDARD.encode(text).into()))
    };
    let mut object = Cow::Borrowed(object);
    for [field, into] in write_only(type_name) {
        let entries = object[field].as_object().and_then(|all| all.iter().map(encode).collect::<Option<Map>>());
        let stored = if object[into].is_null() { Some(Map::new()) } else { object[into].as_object().cloned() };
        if let (Some(entries), Some(stored), Some(members)) = (entries, stored, object.to_mut().as_object_mut()) {
            members.remove(field);
            members.insert(into, stored.into_iter().chain(entries).collect());
        }
    }
    object
}

/// The fields of the named type of which only one may be set, where the table lists them.
pub fn one_of(type_name: &str) -> &'static [&'static str] {
    match UNIONS.iter().find(|(name, _)| *name == type_name) {
        Some((_, Union::OneOf(members))) => members,
        _ => &[],
    }
}

/// Whether a struct of this type has no room for `field`, once `written` is written to it.
pub fn excludes(ty: &Type, written: &Map, field: &str) -> bool {
    let is_set = |key: &str| written.get(key).is_some_and(|value| !value.is_null());
    let has_no_room = |union: &Union| match *union {
        Union::OneOf(members) => members.contains(&field) && members.iter().any(|member| is_set(member)),
        Union::AllBut(shared) => {
            let is_member = |key: &str| !shared.contains(&key) && ty.field(key).is_some();
            is_member(field) && written.keys().any(|key| is_member(key) && is_set(key))
        }
        Union::OnlyIf { member, key, value } => {
            field == member && is_set(key) && written.get(key).is_some_and(|held| held != value)
        }
    };
    !is_set(field) && UNIONS.iter().any(|(name, union)| *name == type_name(ty) && has_no_room(union))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Profile;

    /// Whether a type of this name has the field, in some profile.
    fn exists(name: &str, field: &str) -> bool {
        Profile::all().iter().any(|profile| {
            let definitions = profile.openapi_v2.entries().map(|(definition, _)| definition);
            let mut named = definitions.filter(|definition| definition.rsplit('.').next() == Some(name));
            named.any(|definition| profile.definition(definition).is_some_and(|ty| ty.field(field).is_some()))
        })
    }

    #[test]
    fn every_field_is_in_a_profile() {
        let of_fields = FIELDS
            .iter()
            .map(|(name, field, _)| (name, twins(name).chain(write_only(name)).flatten().chain([*field]).collect()));
        let of_unions = UNIONS.iter().map(|(name, union)| match *union {
            Union::OneOf(fields) | Union::AllBut(fields) => (name, fields.to_vec()),
            Union::OnlyIf { member, key, .. } => (name, vec![member, key]),
        });
        for (name, fields) in of_fields.chain(of_unions) {
            assert!(fields.iter().all(|field| exists(name, field)), "{name} lacks one of {fields:?}");
        }
        assert!(!exists("PodSpec", "serviceAcount"));
    }
}
