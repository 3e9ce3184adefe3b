//! The vocabulary that built-in and custom kinds write their rules in.

mod check;
pub(crate) mod metadata;
pub(crate) mod pem;
mod rule;
pub(crate) mod selector;
pub(crate) mod table;
pub(crate) mod webhook;
pub(crate) mod zone;

pub(crate) use check::{Check, Findings, errors_in, vet};
pub(crate) use reapply_model::go_syntax::{parse_int, quote};
pub(crate) use reapply_model::names::{self, NameRule};
pub(crate) use reapply_model::schema::Feature;
pub(crate) use reapply_model::status::{
    Cause, CauseType, Details, FieldError, Reason, Shown, Status, Subject, aggregate,
};
pub(crate) use reapply_model::{Edit, is_zero};
pub(crate) use rule::{Rule, Table, members};
