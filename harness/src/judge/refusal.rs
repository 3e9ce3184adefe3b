//! Which objects a failed apply was refused, and with what.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::LazyLock;

use reapply_model::status::{Cause, CauseType, Status};
use reapply_model::value::Value;
use regex::Regex;

use crate::assert::{Path, Segment};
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
    /// Whether the second apply succeeded.
    pub is_overcome: bool,
}

impl Refusal {
    pub(super) fn in_words(message: &str) -> Self {
        Self { status: None, message: message.to_owned(), is_second: false, is_overcome: false }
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
        let after = if self.is_overcome { "\nA second apply succeeds." } else { "" };
        let is_dumped = |cause: &&Cause| cause.reason != CauseType::FieldManagerConflict && !cause.field.is_empty();
        // The server's own sentence joins its causes, each of which may end in a diff of Go structs.
        let line = |cause: &Cause| format!("{}: {}", cause.field, cause.message.lines().next().unwrap_or_default());
        let mut lines: Vec<_> = self.causes().iter().filter(is_dumped).map(line).collect();
        lines.dedup();
        let message = if lines.is_empty() { self.message.clone() } else { lines.join("\n") };
        write!(f, "{before}{}{after}", without_dumps(&message))
    }
}

/// `message` without the maps, lists and structs that Go printed into it.
fn without_dumps(message: &str) -> String {
    static START: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"value: (?:"(?:map\[|\{)|&?(?:map\[string\]|[\[\]*])*[\w.]*(?: \{\})?[{(]|\[)|&?\bmap\["#).ok()
    });
    let (mut kept, mut rest) = (String::new(), message);
    while let Some(start) = START.as_ref().and_then(|pattern| pattern.find(rest)) {
        let from = start.start() + if start.as_str().starts_with("value: ") { "value: ".len() } else { 0 };
        let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
        let mut ends = rest[from..].char_indices().filter(|(index, c)| {
            match c {
                _ if is_escaped => is_escaped = false,
                '\\' => is_escaped = true,
                '"' => is_quoted = !is_quoted,
                '{' | '[' | '(' if !is_quoted => depth += 1,
                '}' | ']' | ')' if !is_quoted => depth -= 1,
                _ => {}
            }
            depth == 0 && !is_quoted && from + index >= start.end()
        });
        let end = ends.next().map_or(rest.len(), |(index, c)| from + index + c.len_utf8());
        // A short list of plain values says something.
        let is_plain = end - from < 60 && rest[from..end].starts_with("[\"");
        kept.extend([&rest[..from], if is_plain { &rest[from..end] } else { "…" }]);
        rest = &rest[end..];
    }
    kept + rest
}

/// A field as the server spells it, as a path. Keys may hold dots and brackets, so they are looked for in `objects`.
pub(super) fn locate(mut field: &str, objects: &[&Value]) -> Path {
    let (mut places, mut path) = (objects.to_vec(), Path::default());
    while !field.is_empty() {
        let keys = || places.iter().filter_map(|place| place.as_object()).flat_map(|map| map.keys());
        let is_boundary = |rest: &&str| rest.is_empty() || rest.starts_with(['.', '[']);
        let (name, end) = field.strip_prefix('[').map_or((field.trim_start_matches('.'), ""), |inside| (inside, "]"));
        let known = keys()
            .filter_map(|key| Some((key, name.strip_prefix(key.as_str())?.strip_prefix(end).filter(is_boundary)?)));
        let (segment, rest) = match known.max_by_key(|(key, _)| key.len()).filter(|(_, rest)| rest.len() < field.len())
        {
            Some((key, rest)) => (Segment::Key(key.clone()), rest),
            None if end.is_empty() => {
                let (key, rest) = name.split_at(name.find(['.', '[']).unwrap_or(name.len()));
                (Segment::Key(key.into()), rest)
            }
            None => {
                let item = |(end, _)| Some((Path::parse(&field[..=end]).ok()?.0.pop()?, &field[end + 1..]));
                let Some(item) = field.match_indices(']').find_map(item) else { break };
                item
            }
        };
        places = places.into_iter().filter_map(|place| Path(vec![segment.clone()]).get(place)).collect();
        path.0.push(segment);
        field = rest;
    }
    path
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
        let is_named = |(_, id): &(usize, &ObjectId)| {
            error.contains(&format!("{:?}", id.name)) || error.contains(&format!("{id}: "))
        };
        let has_kind = |(_, id): &(usize, &ObjectId)| error.contains(&id.kind);
        let culprit = unmoved().filter(is_named).find(has_kind).or_else(|| unmoved().find(is_named));
        refused.insert(culprit.or_else(|| unmoved().next()).map_or(0, |(index, _)| index), Refusal::in_words(error));
    }
    refused
}

#[test]
fn no_dump_of_go_values_is_shown() {
    for (dump, shown) in [
        (r#"v1.LabelSelector{MatchLabels:map[string]string{"a":"}"}, MatchExpressions:[]v1.Requirement(nil)}"#, "…"),
        (r#"{"matchLabels":{"a":"b"}}"#, "…"),
        (r#"[]core.Port{core.Port{Name:"a"}}"#, "…"),
        (r#"map[string]string{"a":"b"}"#, "…"),
        (r#"map[string]interface {}{"a":1}"#, "…"),
        (r#""map[spec:map[a:\"b\"]]""#, "…"),
        (r#"["10.0.0.1"]"#, r#"["10.0.0.1"]"#),
        (r#""always""#, r#""always""#),
    ] {
        assert_eq!(without_dumps(&format!("Invalid value: {dump}: no")), format!("Invalid value: {shown}: no"));
    }
}

#[test]
fn a_field_is_found_though_its_keys_hold_dots() {
    let object = reapply_model::value::json!({"labels": {"a": 1, "a.b/c": 2}, "list": [{"name": "x.y", "d.e": 3}]});
    for (field, path) in [
        (".labels.a.b/c", r#"labels["a.b/c"]"#),
        ("labels[a.b/c]", r#"labels["a.b/c"]"#),
        (r#".list[name="x.y"].d.e"#, r#"list[name=x.y]["d.e"]"#),
        ("list[1].other", "list[1].other"),
        (r#".list[="a"]"#, "list"),
    ] {
        assert_eq!(locate(field, &[&object]).to_string(), path);
    }
}
