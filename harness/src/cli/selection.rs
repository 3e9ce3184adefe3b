//! Choosing scenarios: the arguments that `run` and `list` share.

use std::path::PathBuf;
use std::str::FromStr;

use crate::Error;
use crate::input::Source;
use crate::scenario::{self, Level, Scenario};

#[derive(clap::Args)]
pub(super) struct Selection {
    /// Scenario files, or folders of them [default: the embedded catalogue]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Only scenarios that have TEXT in their name, or as a tag; repeat it for any of several
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Only scenarios with this tag; repeat it for any of several
    #[arg(long)]
    tag: Vec<String>,
    /// Only scenarios of this level and those before it
    #[arg(long, value_enum)]
    level: Option<Level>,
    /// Only the I-th of N equal shares, counting from 1
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Share>,
}

#[derive(Clone, Copy)]
pub(super) struct Share {
    pub index: usize,
    pub count: usize,
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write I/N, with I from 1 to N, as in 2/4"),
        }
    }
}

impl Selection {
    /// The scenarios, sorted by name and never none; and the names of those of all the shards.
    pub fn share(&self) -> Result<(Vec<Scenario>, Vec<String>), Error> {
        let paths: Vec<_> = self.paths.iter().cloned().map(Source::Disk).collect();
        let all = scenario::find(&if paths.is_empty() { vec![Source::catalogue()] } else { paths })?;
        let total = all.len();
        // Beside one that matches, a misspelt word would leave scenarios out in silence.
        let is_tag = |text: &String| all.iter().any(|scenario| scenario.about.tags.contains(text));
        let mut unnamed = self.filter.iter().filter(|text| !all.iter().any(|scenario| scenario.name.contains(*text)));
        if let Some(text) = unnamed.find(|text| !is_tag(text)).or(self.tag.iter().find(|tag| !is_tag(tag))) {
            return Err(Error::Usage(format!("no scenario is selected by `{text}`, among {total}")));
        }
        let is_chosen = |scenario: &Scenario| {
            let has_tag = |tag: &String| scenario.about.tags.contains(tag);
            (self.filter.is_empty() || self.filter.iter().any(|text| scenario.name.contains(text) || has_tag(text)))
                && (self.tag.is_empty() || self.tag.iter().any(has_tag))
                && self.level.is_none_or(|most| scenario.level.is_some_and(|level| level <= most))
        };
        let Share { index, count } = self.shard.unwrap_or(Share { index: 1, count: 1 });
        let names = all.iter().filter(|scenario| is_chosen(scenario)).map(|scenario| scenario.name.clone()).collect();
        let chosen: Vec<_> = all.into_iter().filter(is_chosen).skip(index - 1).step_by(count).collect();
        if chosen.is_empty() {
            return Err(Error::Usage(format!(
                "no scenario is selected: --filter, --tag, --level and --shard leave none of {total}"
            )));
        }
        Ok((chosen, names))
    }

    /// Whether it takes whole folders, and all that is in them.
    pub fn is_whole(&self) -> bool {
        self.filter.is_empty()
            && self.tag.is_empty()
            && self.level.is_none()
            && self.shard.is_none()
            && self.paths.iter().all(|path| path.is_dir())
    }
}
