//! The words that every plugin is written in.

pub(super) use reapply_model::value::{Value, json};

pub(super) use super::Operation::{Create, Update, UpdateOf};
pub(super) use super::{ANY, Hook, PODS, VOLUME_CLAIMS, forbidden};
pub(super) use crate::kinds::{Subresource, Write, old};
pub(super) use crate::rules::{Edit, Feature, Status, Subject, members, quote};
pub(super) use crate::schema::{Release, Resource};
