//! `expect` and `reports`: what a step should do, and what its tool should say that it did.

use regex::Regex;

use crate::client::ObjectName;
use crate::input::{Fields, InputError, Location, Node};
use crate::tool::Claim;

/// Outcomes that are wanted of a whole step, or of each of some objects.
pub(crate) struct Expectation<T> {
    pub at: Location,
    /// An object, or `None` for the step, with the outcomes of which any one will do.
    pub wishes: Vec<(Option<ObjectName>, Vec<T>)>,
}

/// What a step did on the server.
#[derive(Debug, Clone, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub(crate) enum Effect {
    Succeeded,
    Created,
    Changed,
    Unchanged,
    #[display("an error{}", _0.as_ref().map(|pattern| format!(" that matches /{pattern}/")).unwrap_or_default())]
    Error(Option<Regex>),
    #[display("a warning that matches /{_0}/")]
    Warning(Regex),
}

impl Expectation<Effect> {
    pub(super) fn effects(node: &Node) -> Result<Self, InputError> {
        Self::parse(node, effect)
    }

    /// `[succeeded, error]` takes whatever comes.
    pub(super) fn can_fail(&self) -> bool {
        self.wishes.iter().any(|(_, any_of)| {
            !any_of.iter().any(|effect| matches!(effect, Effect::Succeeded)) || !any_of.iter().any(Effect::is_any_error)
        })
    }
}

impl Effect {
    /// Whether every error meets it.
    pub fn is_any_error(&self) -> bool {
        let takes_all = |pattern: &Regex| ["a", "0"].iter().all(|text| pattern.is_match(text));
        matches!(self, Self::Error(pattern) if pattern.as_ref().is_none_or(takes_all))
    }
}

impl Expectation<Claim> {
    pub(super) fn claims(node: &Node) -> Result<Self, InputError> {
        Self::parse(node, |node| {
            let claim = node.text().ok().and_then(Claim::named);
            claim.ok_or_else(|| node.error("`reports` takes created, changed or unchanged"))
        })
    }
}

impl<T> Expectation<T> {
    fn parse(node: &Node, read: impl Fn(&Node) -> Result<T, InputError>) -> Result<Self, InputError> {
        let any_of = |node: &Node| match node.one_or_many() {
            [] => Err(node.error("an empty list allows no outcome")),
            items => items.iter().map(&read).collect::<Result<Vec<_>, _>>(),
        };
        let entries = if node.is_map() { node.entries()? } else { &[] };
        let mut wishes = Vec::new();
        if entries.iter().any(|(key, _)| key.contains('/')) {
            for (key, value) in entries {
                wishes.push((Some(ObjectName::parse(key).map_err(|cause| value.error(cause))?), any_of(value)?));
            }
        } else {
            wishes.push((None, any_of(node)?));
        }
        Ok(Self { at: node.at.clone(), wishes })
    }

    pub fn alternatives(&self) -> impl Iterator<Item = &T> + Clone {
        self.wishes.iter().flat_map(|(_, any_of)| any_of)
    }
}

fn effect(node: &Node) -> Result<Effect, InputError> {
    if node.is_map() {
        return match Fields::of(node, "`expect`", &["error", "warning"])?.one_of(&["error", "warning"])? {
            ("error", pattern) => Ok(Effect::Error(Some(pattern.regex()?))),
            (_, pattern) => Ok(Effect::Warning(pattern.regex()?)),
        };
    }
    match node.text()? {
        "succeeded" => Ok(Effect::Succeeded),
        "created" => Ok(Effect::Created),
        "changed" => Ok(Effect::Changed),
        "unchanged" => Ok(Effect::Unchanged),
        "error" => Ok(Effect::Error(None)),
        other => Err(node.error(format_args!(
            "cannot expect `{other}`; write succeeded, created, changed, unchanged, error, {{error: REGEX}} or {{warning: REGEX}}"
        ))),
    }
}
