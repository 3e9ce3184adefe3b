//! Sets of fields, and the managers that own them.

mod element;
mod fields_v1;
mod managers;
mod set;

pub use element::{Element, Scalar};
pub use managers::{Entry, Managers, Operation};
pub use set::FieldSet;
