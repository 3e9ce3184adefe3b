//! `reapply list`.

use std::process::ExitCode;

use itertools::Itertools;

use super::print;
use super::selection::Selection;
use crate::Error;
use crate::output::page::Page;
use crate::scenario::About;
use crate::tool;

/// List scenarios, or the tools that have names
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  reapply list --tag removal\n  reapply list --level core\n  reapply list scenarios/\n  reapply list --tools"
)]
pub(super) struct List {
    #[command(flatten)]
    selection: Selection,
    /// List the built-in tools and print the presets' tool files
    #[arg(long, exclusive = true)]
    tools: bool,
}

impl List {
    pub fn run(self) -> Result<ExitCode, Error> {
        let text = if self.tools { tools() } else { self.scenarios()? };
        print(&Page::of(&text)).map(|()| ExitCode::SUCCESS)
    }

    /// One line each, with the name first.
    fn scenarios(&self) -> Result<String, Error> {
        let (scenarios, _) = self.selection.share()?;
        let width = scenarios.iter().map(|scenario| scenario.name.chars().count()).max().unwrap_or(0);
        let lines = scenarios.iter().map(|scenario| {
            let About { description, tags, .. } = &scenario.about;
            let description = description.split_whitespace().join(" ");
            let tags = if tags.is_empty() { String::new() } else { format!("[{}]", tags.join(", ")) };
            format!("{}\n", format!("{:width$}  {description} {tags}", scenario.name).trim_end())
        });
        Ok(lines.collect())
    }
}

fn tools() -> String {
    let built_in = tool::all_built_in().into_iter().map(|tool| {
        let model = tool.version().map(|words| format!(", {words}")).unwrap_or_default();
        format!("# built in: {}{model}\n", tool.name())
    });
    built_in.chain(tool::PRESETS.map(|(name, file)| format!("---\n# preset: {name}\n{file}"))).collect()
}
