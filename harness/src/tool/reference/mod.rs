//! `reference`: what a careful tool can do, by general rules. `docs/reference-tool.md` states them.

mod dependents;
mod intent;
mod inventory;
mod kind;
mod merge;
mod migration;
mod normalise;
mod order;
mod ownership;
mod prune;
mod references;
mod render;
mod run;
mod service;
mod shapes;
mod write;

use super::{Outcome, Task, Tool, ToolError};
use crate::input::Manifests;

const MANAGER: &str = "reference";

pub(super) struct Reference;

impl Tool for Reference {
    fn name(&self) -> &str {
        MANAGER
    }

    fn apply(&self, task: &Task) -> Result<Outcome, ToolError> {
        match repeated_key(task.manifests) {
            Some(repeat) => Ok(Outcome::failed(repeat)),
            None => run::run(task),
        }
    }

    fn render(&self, task: &Task) -> Result<Outcome, ToolError> {
        render::render(task)
    }

    fn can(&self, capability: &str) -> bool {
        matches!(capability, "prune" | "render")
    }
}

/// The first value of a repeated key would be lost in silence.
fn repeated_key(manifests: &Manifests) -> Option<String> {
    manifests.documents().find_map(|document| document.repeated_key.as_ref()).map(ToString::to_string)
}
