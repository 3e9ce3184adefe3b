//! The vocabulary that built-in and custom kinds write their rules in.

mod check;
mod edit;
mod field_error;
mod kind;
pub(crate) mod metadata;
pub(crate) mod names;
pub(crate) mod selector;
mod status;
pub(crate) mod table;
pub(crate) mod webhook;
pub(crate) mod zone;

pub(crate) use check::{Check, Findings};
pub use edit::{Edit, is_zero};
pub(crate) use field_error::{Fault, FieldError, Shown, quote};
pub(crate) use kind::{Api, Cluster, Column, Facts, NameRule, Quirk, Rules, Scale, Write};
pub(crate) use status::{Cause, Details, Status, Subject, aggregate};
