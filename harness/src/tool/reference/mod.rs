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

use reapply_model::codec::yaml;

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
    manifests.files.iter().find_map(|file| {
        let documents = yaml::documents(file.text.trim_start_matches('\u{feff}')).ok()?;
        let again = documents.iter().find_map(|document| document.duplicates.first())?;
        Some(format!("{}:{}: duplicate key `{}`", file.name, again.line, again.key))
    })
}
