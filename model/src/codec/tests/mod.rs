mod files;
mod fixtures;
mod limits;
mod properties;
mod recorded;
mod round_trip;

use crate::schema::{Profile, Type};

/// The latest release's type of a name such as `apps/v1 Deployment`.
fn type_named(name: &str) -> Type {
    let (api_version, kind) = name.split_once(' ').unwrap();
    Profile::latest().type_of(api_version, kind).unwrap()
}
