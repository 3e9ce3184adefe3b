//! An object as managers of other API versions see it.

use std::borrow::Cow;

use super::FieldManager;
use super::conform::{self, Duplicates};
use crate::merge::FieldSet;
use crate::schema::Type;
use crate::value::Value;

/// The versions of one kind.
pub trait Versions {
    /// `None` for a version that no longer exists: its managers are forgotten.
    fn type_of(&self, api_version: &str) -> Option<Type>;

    /// `object`, which names its own version, in another.
    fn convert(&self, object: &Value, api_version: &str) -> Result<Value, String>;

    /// The dotted paths that this write cannot change, such as `status`, and so never comes to own.
    fn unowned(&self, api_version: &str) -> &[&str];
}

impl FieldManager<'_> {
    /// `object`, which is in version `from`, as a valid value of type `ty` in version `to`. Repeated list items are
    /// tolerated only in the request's own version.
    pub(super) fn convert<'v>(
        &self,
        object: &'v Value,
        from: &str,
        to: &str,
        ty: &Type,
    ) -> Result<Cow<'v, Value>, String> {
        if from == to {
            return Ok(Cow::Borrowed(object));
        }
        let converted = self.versions.convert(object, to)?;
        conform::check(ty, &converted, Duplicates::Refused, self.release)?;
        Ok(Cow::Owned(converted))
    }

    pub(super) fn unowned(&self, api_version: &str) -> FieldSet {
        let paths = self.versions.unowned(api_version).iter();
        paths.fold(FieldSet::EMPTY, |all, path| all.union(&FieldSet::of_fields(path.split('.'))))
    }
}
