//! Random text from the rules in `grammar/`, whose notation `grammar/README.md` describes.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use fastrand::Rng;
use reapply_model::value::Value;
use regex::{Captures, Regex};

use crate::Error;

/// How many `+` choices may lie within each other.
const DEPTH: usize = 3;
/// What a slip of the pen puts into a text.
const SLIPS: [&str; 24] = [
    "", "", "", "(", ")", "[", "]", "{", "}", ".", ",", "?", ":", "'", "\"", "!", "-", "=", "&", " in ", "`a`", "\\",
    "#", " 1",
];

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let parts = r"(?<flags>[!\\~]*)(?:(?<keep>[a-z]+)=)?(?<name>\$?[a-z][a-z-]*)(?:\*(?<times>[0-9]+))?";
    Regex::new(&format!(r"<{parts}(?<variables>(?: [a-z]+:[a-z-]+)*)>")).expect("a fixed pattern")
});

#[derive(Default)]
pub(crate) struct Grammar(HashMap<String, Rule>);

#[derive(Default)]
struct Rule {
    plain: Vec<String>,
    nesting: Vec<String>,
}

impl Grammar {
    /// The files are read at each start, so that trying a new rule needs no build.
    pub(crate) fn load() -> Result<Self, Error> {
        let (folder, mut grammar) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("grammar"), Self::default());
        for name in ["expressions", "admission"] {
            let path = folder.join(name).with_extension("txt");
            let text = std::fs::read_to_string(&path).map_err(|error| Error::file(&path, error))?;
            for line in text.replace("\n    ", " ").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
                let [name, sign @ ("=" | "+"), choices] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                    return Err(Error::file(&path, format!("this is no rule: {line}")));
                };
                let rule = grammar.0.entry(name.to_owned()).or_default();
                let list = if sign == "=" { &mut rule.plain } else { &mut rule.nesting };
                list.extend(choices.split(";;").map(|choice| choice.trim().to_owned()));
            }
        }
        Ok(grammar)
    }

    pub(crate) fn write(&self, name: &str, seed: u64) -> Result<String, Error> {
        let mut writer =
            Writer { grammar: self, rng: Rng::with_seed(seed), kept: HashMap::new(), variables: Vec::new(), count: 0 };
        writer.rule(name, DEPTH)
    }
}

struct Writer<'a> {
    grammar: &'a Grammar,
    rng: Rng,
    kept: HashMap<&'a str, String>,
    /// The words that a rule may give as well, each with that rule.
    variables: Vec<(&'a str, &'a str)>,
    count: usize,
}

impl<'a> Writer<'a> {
    fn rule(&mut self, name: &str, depth: usize) -> Result<String, Error> {
        let variables: Vec<_> = self.variables.iter().filter(|(_, rule)| *rule == name).collect();
        if let Some((word, _)) = self.rng.choice(variables).filter(|_| self.rng.bool()) {
            return Ok((*word).to_owned());
        }
        let unknown = || Error::Unusable(format!("the grammar has no plain choice for {name}"));
        let rule = self.grammar.0.get(name).ok_or_else(unknown)?;
        let nests = !rule.nesting.is_empty() && (depth == DEPTH || self.rng.usize(..DEPTH + 1) < depth);
        let choice = self.rng.choice(if nests { &rule.nesting } else { &rule.plain }).ok_or_else(unknown)?;
        let (mut text, mut copied) = (String::new(), 0);
        for found in PLACEHOLDER.captures_iter(choice) {
            let whole = found.get_match().range();
            text += &choice[copied..whole.start];
            text += &self.placeholder(&found, depth - usize::from(nests))?;
            copied = whole.end;
        }
        Ok(text + &choice[copied..])
    }

    fn placeholder(&mut self, found: &Captures<'a>, depth: usize) -> Result<String, Error> {
        let part = |name| found.name(name).map_or("", |part| part.as_str());
        let (name, flags, outer) = (part("name"), part("flags"), self.variables.len());
        self.variables.extend(part("variables").split(' ').filter_map(|variable| variable.split_once(':')));
        let mut text = match name.strip_prefix('$') {
            Some(kept) => {
                self.kept.get(kept).cloned().ok_or_else(|| Error::Unusable(format!("nothing is kept as {kept}")))?
            }
            None if name == "counter" => {
                self.count += 1;
                self.count.to_string()
            }
            None => {
                let times = part("times").parse().unwrap_or(1);
                (0..times).map(|_| self.rule(name, depth)).collect::<Result<Vec<_>, _>>()?.join(", ")
            }
        };
        self.variables.truncate(outer);
        if flags.contains('~') {
            let start = text.floor_char_boundary(self.rng.usize(..=text.len()));
            let end = text.floor_char_boundary(start + self.rng.usize(..3));
            text.replace_range(start..end, SLIPS[self.rng.usize(..SLIPS.len())]);
        }
        self.kept.insert(part("keep"), text.clone());
        Ok(match () {
            () if flags.contains('!') => String::new(),
            () if flags.contains('\\') => {
                let quoted = Value::from(text).to_string();
                quoted[1..quoted.len() - 1].to_owned()
            }
            () => text,
        })
    }
}
