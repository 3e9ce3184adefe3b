//! The vocabulary that built-in and custom kinds write their rules in.

mod check;
mod kind;
pub(crate) mod metadata;
pub(crate) mod selector;
pub(crate) mod table;
pub(crate) mod webhook;
pub(crate) mod zone;

pub(crate) use check::{Check, Findings};
pub(crate) use kind::{Api, Cluster, Column, Facts, Quirk, Rules, Scale, Write};
pub(crate) use reapply_model::go_syntax::quote;
pub(crate) use reapply_model::names::{self, NameRule};
pub(crate) use reapply_model::status::{
    Cause, CauseType, Details, FieldError, Reason, Shown, Status, Subject, aggregate,
};
pub(crate) use reapply_model::{Edit, is_zero};
