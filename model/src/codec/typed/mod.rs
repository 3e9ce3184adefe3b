//! The typed round trip: what is left of an object once the real server has put it in a Go struct and written it out.
//!
//! The result is again a [`Value`], with undeclared fields dropped, zero values kept or dropped as the field's tags say,
//! and quantities, times and bytes respelt.

pub(super) mod bytes;
mod convert;
mod decode;
pub(super) mod duration;
mod leaf;
mod size;
pub(super) mod time;
mod unwritten;
mod write;
mod zero;

use std::sync::LazyLock;

use self::convert::Converter;
pub use self::duration::parse as parse_duration;
pub use self::size::stored_size;
pub use self::unwritten::Unwritten;
pub use self::write::write;
use super::{Decoded, json};
use crate::schema::{Node, Shape, Type};
use crate::value::Value;
pub use zero::{is_zero, of as zero};

/// Why a body does not fit its type, in Go's words.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It is not JSON.
    #[error(transparent)]
    Syntax(#[from] json::Error),
    /// A value has the wrong JSON type, or is a number that does not fit.
    #[error("json: cannot unmarshal {found} into Go {place} of type {wanted}")]
    Mismatch {
        /// Such as `string` or `number 1.5`.
        found: String,
        /// `value`, or such as `struct field DeploymentSpec.spec.replicas`.
        place: String,
        /// The Go type.
        wanted: String,
    },
    /// Any other fault in a value, such as a bad quantity.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    fn mismatch(found: impl Into<String>, wanted: &str) -> Self {
        Self::Mismatch { found: found.into(), place: "value".to_owned(), wanted: wanted.to_owned() }
    }

    fn invalid(cause: impl ToString) -> Self {
        Self::Invalid(cause.to_string())
    }
}

/// The round trip of a JSON body. Where a key comes twice, its second value is decoded over the first.
pub fn from_json(ty: &Type, body: &[u8]) -> Result<Decoded, Error> {
    let decoded = decode::decode(ty, body)?;
    Ok(Decoded { strict: decoded.strict, ..from_value(ty, decoded.value)? })
}

/// The round trip of an object that a patch made. It is laxer than [`from_json`]: `1.0` is an integer, and integers wrap.
pub fn from_value(ty: &Type, mut value: Value) -> Result<Decoded, Error> {
    let mut converter = Converter::default();
    converter.convert(ty, &mut value)?;
    Ok(Decoded { value, unwritten: std::mem::take(&mut converter.unwritten), strict: converter.unknown_fields() })
}

/// What comes back from etcd, where protobuf cannot tell an empty list or map from none. A value that does not fit its
/// type is left as it is.
pub fn as_stored(ty: &Type, value: &mut Value) {
    let _ = Converter::for_storage(is_stored_as_protobuf(ty)).convert(ty, value);
}

/// CustomResourceDefinitions, APIServices and custom resources are stored as JSON.
fn is_stored_as_protobuf(ty: &Type) -> bool {
    let is_extension =
        |name: &str| name.starts_with("io.k8s.apiextensions") || name.starts_with("io.k8s.kube-aggregator");
    !ty.go_name.is_empty() && !ty.definition.as_deref().is_some_and(is_extension)
}

/// The items of a `JSONSchemaPropsOrStringArray`.
pub(super) static STRING: LazyLock<Type> =
    LazyLock::new(|| Node { go_name: "string".to_owned(), ..Node::of(Shape::String) }.into());
