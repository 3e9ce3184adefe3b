//! The words that every cause is written in.

pub(super) use reapply_model::facts::{self, Fact};
pub(super) use reapply_model::{Edit, status::CauseType, value::Value};

pub(super) use super::{Cause, UNKNOWN, complains};
pub(super) use crate::assert::{Path, Segment};
pub(super) use crate::judge::advice::{Advice, kubectl, patch, shown};
pub(super) use crate::judge::differences::{Difference, Observed};
pub(super) use crate::judge::evidence::Evidence;
