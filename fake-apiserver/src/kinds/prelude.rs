//! The words that every kind is written in: its description, its columns and its rules.

pub(super) use std::collections::HashSet;

pub(super) use itertools::Itertools;
pub(super) use reapply_model::value::{Map, Value, json};

pub(super) use super::kind::{
    CONDITIONAL, CREATED_BY_PUT, GENERATIONS, Generation, Kind, RETURNED_BY_DELETE, Selected, Strategy,
};
pub(super) use super::print::{AGE, Cell, Column, NAME, NONE, column, commas, or};
pub(super) use super::validators::{immutable_fields, metadata_update, subdomain_metadata};
pub(super) use super::{Api, Subresource, Write, go, old, quantities};
pub(super) use crate::codec::Quantity;
pub(super) use crate::rules::{
    Check, Edit, Feature, Rule, Rule::*, Shown, Status, Table, is_zero, members, metadata, names, quote, selector,
};
pub(super) use crate::schema::Release;
