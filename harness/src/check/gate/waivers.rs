//! `--waivers`: findings that someone has accepted, each with the reason.

use regex::Regex;

use crate::input::{Fields, InputError, Location, Node, Source};

pub(crate) struct Waiver {
    pub at: Location,
    pub glob: String,
    pub reason: String,
    pattern: Regex,
}

impl Waiver {
    pub fn read_all(source: &Source) -> Result<Vec<Self>, InputError> {
        // The last waiver goes when its change is merged, and may leave an empty file.
        if Node::documents(&source.text()?, &source.location())?.iter().all(Node::is_null) {
            return Ok(Vec::new());
        }
        let document = source.document()?;
        let waivers = Fields::of(&document, "a file of waivers", &["waivers"])?.get("waivers");
        let waivers = waivers.filter(|waivers| !waivers.is_null()).map(Node::items).transpose()?;
        waivers.unwrap_or_default().iter().map(Self::read).collect()
    }

    fn read(node: &Node) -> Result<Self, InputError> {
        let fields = Fields::of(node, "a waiver", &["match", "reason"])?;
        let filled = |key| {
            let node = fields.required(key)?;
            let text = if node.is_null() { "" } else { node.text()?.trim() };
            if text.is_empty() { Err(node.error(format_args!("`{key}` is empty"))) } else { Ok(text.to_owned()) }
        };
        let (glob, reason) = (filled("match")?, filled("reason")?);
        let pattern = pattern(&glob).map_err(|_| node.error("`match` is too long"))?;
        Ok(Self { at: node.at.clone(), glob, reason, pattern })
    }

    /// A finding about a whole object has no field in its name, and `* refused *` matches it too.
    pub fn matches(&self, name: &str) -> bool {
        self.pattern.is_match(name) || self.pattern.is_match(&format!("{name} "))
    }
}

/// Brackets are text, since fields have them. A run of spaces is one, since the terminal shows two.
fn pattern(glob: &str) -> Result<Regex, regex::Error> {
    let literal = regex::escape(&glob.split_whitespace().collect::<Vec<_>>().join(" "));
    Regex::new(&format!("(?s)^{}$", literal.replace(r"\*", ".*").replace(r"\?", ".").replace(' ', r"\s+")))
}

#[test]
fn only_stars_and_question_marks_are_special() {
    let name = "shop/deployment.apps/web lost spec.containers[name=a].args";
    for glob in ["*/web lost *", "*  lost  spec.containers[name=?].args", name] {
        assert!(pattern(glob).unwrap().is_match(name), "{glob}");
    }
    for glob in ["*/web", "deployment* lost *", "* lost spec.containers[abn]*", "shop.deployment*"] {
        assert!(!pattern(glob).unwrap().is_match(name), "{glob}");
    }
}
