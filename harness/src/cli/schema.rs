//! `reapply schema`.

use std::process::ExitCode;

use reapply_model::value::Value;

use super::print;
use crate::Error;
use crate::input::{InputError, Location, Node};
use crate::output::page::Page;

const EXAMPLES: &str = "\
Example:
  reapply schema scenario > scenario.schema.json
and then, as the first line of a scenario:
  # yaml-language-server: $schema=scenario.schema.json";

/// Print a JSON Schema for editors
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Schema {
    #[arg(value_enum, default_value = "scenario")]
    of: FileFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FileFormat {
    /// A scenario file
    Scenario,
    /// A tool file
    Tool,
    /// A JSON report or baseline
    Report,
}

impl FileFormat {
    fn schema(self) -> Result<Value, InputError> {
        let text = match self {
            Self::Scenario => include_str!("schemas/scenario.yaml"),
            Self::Tool => include_str!("schemas/tool.yaml"),
            Self::Report => include_str!("schemas/report.yaml"),
        };
        Ok(Node::document(text, &Location::built_in("the embedded schema"))?.to_value())
    }
}

impl Schema {
    pub fn run(self) -> Result<ExitCode, Error> {
        print(&Page::of(&format!("{:#}\n", self.of.schema()?))).map(|()| ExitCode::SUCCESS)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::{scenario, tool};

    #[test]
    fn the_schemas_have_exactly_the_keys_that_the_readers_take() {
        let maps = [
            (FileFormat::Scenario, "", scenario::KEYS),
            (FileFormat::Scenario, "/definitions/step", scenario::step::KEYS),
            (FileFormat::Scenario, "/definitions/patch", scenario::step::PATCH_KEYS),
            (FileFormat::Scenario, "/definitions/assertion", scenario::assertion::KEYS),
            (FileFormat::Scenario, "/definitions/fault", scenario::fault::KEYS),
            (FileFormat::Scenario, "/definitions/mutation", scenario::mutation::KEYS),
            (FileFormat::Tool, "", tool::file::KEYS),
        ];
        for (subject, pointer, keys) in maps {
            let schema = subject.schema().unwrap();
            let listed =
                schema.pointer(pointer).unwrap()["properties"].as_object().unwrap().keys().map(|key| key.as_str());
            assert_eq!(listed.collect::<BTreeSet<_>>(), keys.iter().copied().collect(), "{pointer}");
        }
    }
}
