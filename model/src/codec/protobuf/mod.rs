//! Protobuf request bodies, read by the field numbers in the profile.

mod decode;
mod well_known;
mod wire;

use self::wire::{Message, Named};
use super::typed;
use crate::schema::Type;
use crate::value::Value;

const MAGIC: &[u8] = b"k8s\0";

/// Why a body is not protobuf of its type. The words are Go's, but for `TooDeep`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It has no bytes.
    #[error("empty data")]
    NoData,
    /// It does not start with `k8s\0`.
    #[error("provided data does not appear to be a protobuf message, expected prefix [107 56 115 0]")]
    NoMagic,
    /// It ends after `k8s\0`.
    #[error("empty body")]
    NoBody,
    /// It stops short.
    #[error("unexpected EOF")]
    End,
    /// A number takes more than ten bytes.
    #[error("proto: integer overflow")]
    Overflow,
    /// A length has its sign bit set.
    #[error("proto: negative length found during unmarshaling")]
    NegativeLength,
    /// A wire type is undefined.
    #[error("proto: illegal wireType {0}")]
    IllegalWireType(u8),
    /// A group ends that never began.
    #[error("proto: {0}: wiretype end group for non-group")]
    EndGroup(String),
    /// A field's number is not positive.
    #[error("proto: {message}: illegal tag {number} (wire type {tag})")]
    IllegalTag {
        /// The message that has it.
        message: String,
        /// The number.
        number: i32,
        /// The whole tag.
        tag: u64,
    },
    /// A known field comes as another wire type.
    #[error("proto: wrong wireType = {wire_type} for field {field}")]
    WrongType {
        /// What came.
        wire_type: u8,
        /// The field.
        field: String,
    },
    /// Messages, or the JSON in one, nest too deep to read on an ordinary stack.
    #[error("proto: exceeded max depth of {}; send this object as JSON", decode::MAX_DEPTH)]
    TooDeep,
    /// A quantity or embedded JSON is faulty.
    #[error(transparent)]
    Content(#[from] typed::Error),
}

/// The `runtime.Unknown` around every object.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Envelope<'a> {
    /// The object's `apiVersion`, which may be empty.
    pub api_version: String,
    /// The object's `kind`, which may be empty.
    pub kind: String,
    /// The object's own message.
    pub raw: &'a [u8],
}

/// Opens a body's envelope.
pub fn unwrap(body: &[u8]) -> Result<Envelope<'_>, Error> {
    let unknown = match body.strip_prefix(MAGIC) {
        None if body.is_empty() => return Err(Error::NoData),
        None => return Err(Error::NoMagic),
        Some([]) => return Err(Error::NoBody),
        Some(unknown) => unknown,
    };
    let [type_meta, raw] = Message::new(unknown, "Unknown").first_fields(["TypeMeta", "Raw"])?;
    let [api_version, kind] = Message::new(bytes(type_meta)?, "TypeMeta").first_fields(["APIVersion", "Kind"])?;
    Ok(Envelope { api_version: string(api_version)?, kind: string(kind)?, raw: bytes(raw)? })
}

/// The object in an envelope's `raw`, after its typed round trip. It has no `apiVersion` or `kind`: the envelope does.
pub fn decode(ty: &Type, raw: &[u8]) -> Result<Value, Error> {
    let mut value = Value::Null;
    decode::value(ty, Named(wire::Payload::Bytes(raw), ""), &mut value, 0)?;
    Ok(typed::from_value(ty, value)?.value)
}

fn bytes(field: Option<Named<'_>>) -> Result<&[u8], Error> {
    field.map_or(Ok(&[]), Named::bytes)
}

fn string(field: Option<Named>) -> Result<String, Error> {
    field.map_or(Ok(String::new()), Named::string)
}

fn integer(field: Option<Named>) -> Result<i64, Error> {
    field.map_or(Ok(0), Named::varint).map(u64::cast_signed)
}
