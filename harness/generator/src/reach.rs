//! How much of a kind the generator has set.

use std::collections::BTreeSet;

use reapply_model::facts::{SERVERS_OWN, type_name};
use reapply_model::schema::{Shape, Type};
use reapply_model::value::Value;

/// The fields of one kind that have been seen set. A field of a type that the kind uses twice counts once.
#[derive(Debug, Clone)]
pub struct Reach {
    ty: Type,
    total: usize,
    missed: BTreeSet<String>,
}

impl Reach {
    /// Nothing seen yet.
    pub fn of(ty: &Type) -> Self {
        let mut missed = BTreeSet::new();
        declare(ty, &mut missed);
        Self { ty: ty.clone(), total: missed.len(), missed }
    }

    /// Notes the fields that `object` sets.
    pub fn see(&mut self, object: &Value) {
        strike(&self.ty, object, &mut self.missed);
    }

    /// How many fields the kind has.
    pub fn total(&self) -> usize {
        self.total
    }

    /// The fields not yet seen, as `Type.field`.
    pub fn missed(&self) -> &BTreeSet<String> {
        &self.missed
    }
}

fn declare(ty: &Type, fields: &mut BTreeSet<String>) {
    match &ty.shape {
        Shape::List(list) => declare(&list.items, fields),
        Shape::Map(map) => declare(&map.values, fields),
        Shape::Struct(declared) => {
            for field in declared.fields() {
                // The namespace comes from the URL.
                let servers_own =
                    type_name(ty) == "ObjectMeta" && (SERVERS_OWN.contains(&&*field.name) || field.name == "namespace");
                if !servers_own && fields.insert(format!("{}.{}", type_name(ty), field.name)) {
                    declare(&field.ty, fields);
                }
            }
        }
        _ => {}
    }
}

fn strike(ty: &Type, value: &Value, missed: &mut BTreeSet<String>) {
    if let (Some(ty), Some(items)) = (ty.items(), value.as_array()) {
        items.iter().for_each(|item| strike(ty, item, missed));
    }
    for (key, inner) in value.members().filter(|(_, inner)| !inner.is_null()) {
        if let Some(member) = ty.member(key) {
            missed.remove(&format!("{}.{key}", type_name(ty)));
            strike(member, inner, missed);
        }
    }
}
