//! Strategic merge patch, as the real server applies it and as kubectl makes it, faults included.

mod diff;
mod directive;
mod error;
mod lists;
mod maps;
mod order;
mod strategy;

use self::diff::Wanted;
pub use self::error::Error;
use self::maps::Target;
use self::strategy::Schema;
use crate::schema::{Feature, Release, Type};
use crate::value::{Map, Value};

/// `live`, an object of type `ty`, after `patch`.
pub fn apply(ty: &Type, live: Value, patch: Value) -> Result<Value, Error> {
    apply_to(Target::Object, ty, live, patch)
}

/// [`apply`], as the server of `release` does it.
pub fn apply_on(release: Release, ty: &Type, live: Value, patch: Value) -> Result<Value, Error> {
    let target = if release.has(Feature::StrategicPatchDirectivesDropped) { Target::Object } else { Target::OldObject };
    apply_to(target, ty, live, patch)
}

fn apply_to(target: Target, ty: &Type, live: Value, patch: Value) -> Result<Value, Error> {
    let (Value::Object(mut live), Value::Object(patch)) = (live, patch) else { return Err(Error::NotAnObject) };
    target.merge_map(Schema::of(ty), &mut live, patch)?;
    Ok(live.into())
}

/// The patch that turns `original` into `modified`.
pub fn two_way(ty: &Type, original: &Value, modified: &Value) -> Result<Value, Error> {
    Ok(Wanted::EVERYTHING.between(Schema::of(ty), members(original)?, members(modified)?)?.into())
}

/// The patch that `kubectl apply` sends: it sets what differs between `live` and `modified`, and deletes what
/// `modified` has dropped from `original`, the last-applied configuration.
pub fn three_way(ty: &Type, original: Option<&Value>, modified: &Value, live: &Value) -> Result<Value, Error> {
    let (schema, modified) = (Schema::of(ty), members(modified)?);
    let writes = Wanted::WRITES.between(schema, members(live)?, modified)?;
    let mut patch = match original {
        Some(original) => Wanted::DELETIONS.between(schema, members(original)?, modified)?,
        None => Map::new(),
    };
    Target::Patch.merge_map(schema, &mut patch, writes)?;
    Ok(patch.into())
}

fn members(document: &Value) -> Result<&Map, Error> {
    document.as_object().ok_or(Error::NotAnObject)
}
