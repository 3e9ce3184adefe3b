//! The levels of conformance.

use serde::{Deserialize, Serialize};

use crate::input::{InputError, Node};

/// Who is expected to pass a scenario. Each level includes those before it.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum, strum::Display,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    /// Any sound declarative tool
    Core,
    /// A tool that works round the known traps
    Careful,
}

impl Level {
    pub const ALL: [Self; 2] = [Self::Core, Self::Careful];

    pub(super) fn parse(node: &Node) -> Result<Self, InputError> {
        let name = node.text()?;
        let level = Self::ALL.into_iter().find(|level| level.to_string() == name);
        level.ok_or_else(|| node.error(format_args!("there is no level `{name}`; write core or careful")))
    }
}
