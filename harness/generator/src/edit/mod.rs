//! Edits of any object whose type is known.

mod faulty;
mod site;
mod sound;

use reapply_model::schema::Type;
use reapply_model::value::Value;

use crate::{Generator, references};

/// A way to change a manifest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// Give a field another value.
    Change,
    /// Set a field that was unset, or add an item to a list or a map.
    Add,
    /// Remove a field, or an item of a list or a map.
    Drop,
    /// Change the order of a list.
    Reorder,
    /// Repeat a list item, perhaps with other values under the same key.
    Duplicate,
    /// Add an item that shares its strategic merge key with another: the same port under two protocols.
    Collide,
    /// Replace one member of a union by another.
    SwitchUnion,
    /// Write the zero value, or `null`, of an unset field.
    SpellZero,
    /// Write the default of an unset field, or else a value that it often has.
    SpellDefault,
    /// Write a value of the right type that validation is likely to refuse.
    BadValue,
    /// Write a value of another JSON type.
    WrongType,
    /// Add a field that the schema lacks.
    UnknownField,
    /// Remove a field that must be set, or set one that must not.
    BreakRule,
}

impl Edit {
    /// The edits that a server usually accepts.
    pub const VALID: [Self; 9] = [
        Self::Change,
        Self::Add,
        Self::Drop,
        Self::Reorder,
        Self::Duplicate,
        Self::Collide,
        Self::SwitchUnion,
        Self::SpellZero,
        Self::SpellDefault,
    ];

    /// The edits that a server usually refuses.
    pub const INVALID: [Self; 4] = [Self::BadValue, Self::WrongType, Self::UnknownField, Self::BreakRule];
}

impl Generator {
    /// Makes one such edit somewhere in `object`, and returns the JSON pointer of the field that it touched.
    /// Returns `None`, with `object` as it was, if there is no place for it.
    /// The object's `apiVersion`, `kind`, name and namespace are never edited, nor its status unless it has one.
    pub fn edit(&mut self, ty: &Type, object: &mut Value, edit: Edit) -> Option<String> {
        let structs = site::structs(ty, object, &mut self.rng);
        let mut sites = site::fields(&structs);
        self.rng.shuffle(&mut sites);
        let valid = Edit::VALID.contains(&edit);
        sites.iter().find_map(|site| {
            let owner = object.pointer_mut(&site.owner.pointer)?.as_object_mut()?;
            let mut edited = owner.clone();
            if valid { self.sound_edit(edit, site, &mut edited) } else { self.faulty_edit(edit, site, &mut edited) }?;
            if edited == *owner {
                return None;
            }
            *owner = edited;
            if valid {
                references::mend(object);
            }
            Some(site::child(&site.owner.pointer, &site.field.name))
        })
    }
}
