//! The words that every controller is written in.

pub(super) use std::sync::Arc;

pub(super) use reapply_model::value::{Value, json};

pub(super) use super::api::{self, Api};
pub(super) use super::{conditions, index, uid};
pub(super) use crate::rules::{Edit, Status, selector::Selector};
pub(super) use crate::store::Object;
