//! Which objects a failed apply was refused, and with what.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::LazyLock;

use reapply_model::status::{Cause, CauseType, Status};
use regex::Regex;

use crate::assert::Path;
use crate::client::ApiError;
use crate::input::ObjectId;
use crate::stage::Traces;

/// A field's path that a result's name can hold: at the start of a cause's `field`, or after the words before it.
static FIELD: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?:^\.|is invalid: \[?|\n- \.|: \.)([A-Za-z](?:[\w.\-]|\[[^\]\s]*\])*)(?::\s|\s|$)").ok()
});

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Refusal {
    /// The server's answer. `None` if the tool gave up by itself.
    pub status: Option<Status>,
    pub message: String,
    /// Whether the first apply succeeded, and this is the second's.
    pub is_second: bool,
}

impl Refusal {
    pub(super) fn in_words(message: &str) -> Self {
        Self { status: None, message: message.to_owned(), is_second: false }
    }

    pub(super) fn by_server(status: &Status) -> Self {
        Self { status: Some(status.clone()), ..Self::in_words(&status.message) }
    }

    pub(super) fn causes(&self) -> &[Cause] {
        self.status.as_ref().map_or(&[], Status::causes)
    }

    /// Whether it has these words, and no structured cause to go by instead.
    pub(super) fn only_says(&self, words: &str) -> bool {
        self.causes().iter().all(|cause| cause.field.is_empty()) && self.message.contains(words)
    }

    /// The field of its first cause, or of its first conflict that has a plain path. With no cause, the message may name one.
    pub(super) fn path(&self) -> Path {
        let parse = |text: &str| Path::parse(FIELD.as_ref()?.captures(text)?.get(1)?.as_str()).ok();
        let path = match self.causes().first().filter(|first| !first.field.is_empty()) {
            Some(first) if first.reason != CauseType::FieldManagerConflict => parse(&format!(".{}", first.field)),
            Some(_) => self.causes().iter().find_map(|conflict| parse(&conflict.field)),
            None => parse(&self.message),
        };
        path.unwrap_or_default()
    }
}

impl From<ApiError> for Refusal {
    fn from(error: ApiError) -> Self {
        error.status().map_or_else(|| Self::in_words(&error.to_string()), Self::by_server)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let before = if self.is_second { "the first apply succeeds, and the second fails: " } else { "" };
        write!(f, "{before}{}", self.message)
    }
}

/// Each refusal of a step that failed, by the index of its object. There is at least one, if the step had objects.
pub(super) fn refused(traces: &Traces) -> BTreeMap<usize, Refusal> {
    let Some(error) = &traces.act.outcome.error else { return BTreeMap::new() };
    // A tool may begin a line with the object's name. Had the server refused this very object, and not a namesake, its
    // request would say so.
    let lines = error.lines().rev().filter_map(|line| line.split_once(": "));
    let own_words: HashMap<_, _> = lines.filter(|(_, words)| !words.starts_with("Error from server")).collect();
    let all = || traces.act.objects.iter().enumerate();
    let unmoved = || all().filter(|(_, object)| !object.moved()).map(|(index, object)| (index, &object.id));
    let refusal = |id: &ObjectId| {
        let answer = traces.last_write(id).and_then(|write| write.refusal.as_ref()).map(Refusal::by_server);
        answer.or_else(|| own_words.get(id.to_string().as_str()).copied().map(Refusal::in_words))
    };
    let mut refused: BTreeMap<_, _> = unmoved().filter_map(|(index, id)| Some((index, refusal(id)?))).collect();
    // A tool's later request may be refused after its first has changed the object.
    if refused.is_empty() {
        refused.extend(all().filter_map(|(index, object)| Some((index, refusal(&object.id)?))));
    }
    if refused.is_empty() && !traces.act.objects.is_empty() {
        let is_named = |(_, id): &(usize, &ObjectId)| error.contains(&format!("{:?}", id.name));
        let has_kind = |(_, id): &(usize, &ObjectId)| error.contains(&id.kind);
        let culprit = unmoved().filter(is_named).find(has_kind).or_else(|| unmoved().find(is_named));
        refused.insert(culprit.or_else(|| unmoved().next()).map_or(0, |(index, _)| index), Refusal::in_words(error));
    }
    refused
}
