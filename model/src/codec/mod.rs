//! JSON, YAML and protobuf in; the typed round trip; quantities.
//!
//! Everything here recurses as deep as its input nests, up to [`MAX_DEPTH`]. A caller with an ordinary stack asks
//! [`may_be_deep`] first.

mod depth;
pub mod json;
mod packed;
pub mod protobuf;
mod quantity;
mod strict;
pub mod typed;
pub mod yaml;

pub use depth::{MAX_DEPTH, may_be_deep};
pub use packed::Packed;
pub use quantity::{Quantity, QuantityError};
pub use strict::Decoded;

#[cfg(test)]
mod tests;
