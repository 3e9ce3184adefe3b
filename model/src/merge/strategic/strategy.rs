//! How each field of a type is patched.

use super::Error;
use crate::go_syntax::quote;
use crate::schema::{Field, Shape, Special, Type};

/// A type as the patch code sees it: through Go's structs, so that it knows nothing of free-form content.
#[derive(Clone, Copy)]
pub(super) struct Schema<'t>(&'t Type);

/// What is known of the value under one key.
#[derive(Clone, Copy)]
pub(super) struct Strategy<'t> {
    /// The type of the value or, for a list, of its items.
    pub(super) schema: Schema<'t>,
    pub(super) merge: bool,
    pub(super) replace: bool,
    pub(super) retain_keys: bool,
    pub(super) merge_key: Option<&'t str>,
}

impl<'t> Schema<'t> {
    pub(super) fn of(ty: &'t Type) -> Self {
        Self(ty)
    }

    pub(super) fn map(self, key: &str) -> Result<Strategy<'t>, Error> {
        let (ty, field): (&Type, Option<&Field>) = match (self.0.field(key), self.0.member(key)) {
            (Some(field), _) => (&field.ty, Some(field)),
            (None, Some(ty)) => (ty, None),
            (None, None) => match &self.0.shape {
                Shape::Struct(declared) => {
                    let near = declared.fields().iter().find(|field| field.name.eq_ignore_ascii_case(key));
                    near.map(|field| (&field.ty, Some(field))).ok_or_else(|| self.lacks(key))?
                }
                _ => return Err(self.lacks(key)),
            },
        };
        Ok(Strategy {
            schema: Self(ty),
            merge: field.is_some_and(|field| field.patch_merge),
            replace: field.is_some_and(|field| field.patch_replace),
            retain_keys: field.is_some_and(|field| field.patch_retain_keys),
            merge_key: field.and_then(|field| field.patch_merge_key.as_deref()),
        })
    }

    pub(super) fn list(self, key: &str) -> Result<Strategy<'t>, Error> {
        let strategy = self.map(key)?;
        match strategy.schema.0.items() {
            Some(items) => Ok(Strategy { schema: Self(items), ..strategy }),
            // Go does not look behind a pointer here.
            None if self.0.field(key).is_some_and(|field| field.pointer) => Ok(strategy),
            None => Err(Error::Misfit(format!("expected slice or array type, but got: {}", self.go_kind()))),
        }
    }

    /// The name of its kind of Go type.
    pub(super) fn go_kind(self) -> &'static str {
        match self.0.shape {
            Shape::Bool => "bool",
            Shape::Int32 => "int32",
            Shape::Int64 => "int64",
            Shape::Float => "float64",
            Shape::String => "string",
            Shape::Bytes | Shape::List(_) => "slice",
            Shape::Map(_) => "map",
            Shape::Any => "interface",
            _ => "struct",
        }
    }

    fn lacks(self, key: &str) -> Error {
        let name = match (&self.0.shape, self.0.go_name.rsplit('.').next()) {
            (Shape::Special(Special::RawExtension), _) => "RawExtension",
            (_, name) => name.unwrap_or_default(),
        };
        Error::Misfit(match self.go_kind() {
            "struct" => format!("unable to find api field in struct {name} for the json field {}", quote(key)),
            kind => format!("merging an object in json but data type is not map or struct, instead is: {kind}"),
        })
    }
}
