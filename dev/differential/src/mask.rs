//! Hides what varies between two runs on a real server. `docs/differential.md` lists every mask.

use std::collections::HashMap;
use std::sync::LazyLock;

use reapply_model::Edit;
use reapply_model::value::{Value, json};
use regex::{Captures, Regex};

use crate::exchange::NAME;
use crate::{Answer, Request};

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

/// What a server makes up: a uid, a time, a cluster address, a generated name, the name of a rule's type.
static MADE_UP: LazyLock<Regex> = LazyLock::new(|| {
    let uid = "(?<uid>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})";
    let time = r"(?<time>[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.]{8,}Z)";
    regex(&format!(
        r"{uid}|{time}|(?<selfType>selfType[0-9]*)|(?<address>10\.96\.[0-9]+\.[0-9]+)|(?<generated>{NAME}-[a-z0-9]{{5}})"
    ))
});
static NODE_PORT: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?-u:\b)3(?:[01][0-9]{3}|2[0-6][0-9]{2}|27[0-5][0-9]|276[0-7])(?-u:\b)"));
/// Of several undeclared fields in one map, a server names one at random.
static UNDECLARED: LazyLock<Regex> = LazyLock::new(|| regex(r"\.[A-Za-z0-9]+: field not declared"));
/// The start of a dump of Go's own types: `core.Probe{`, `(*int64)(`, `{"Name":`, or the whole patched object.
static GO_DUMP: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r#"value: (?:(?:&|\[\]|\*|map\[[a-zA-Z0-9.]+\])*[a-z][a-z0-9]*\.[A-Z][A-Za-z0-9]*[{(]|\(\*"#,
        r#"|\[?\{"[A-Z][A-Za-z]*":|\{"(?:name|labels|metadata)":.*"Spec":|"map\[|"\{\\"(?:apiVersion|kind)\\":)"#
    ))
});

/// The dumps that are not compared for a built-in kind: those with Go's own times or quantities.
static OPAQUE: LazyLock<Regex> = LazyLock::new(|| regex(r#"resource\.Quantity\{|time\.(?:Date|Time)|v1\.Time\{"#));
/// Stands among the dumps for a diff of Go values.
const GO_DIFF: &str = "diff";
/// What varies within a dump.
static ADDRESS_OR_VERSION: LazyLock<Regex> = LazyLock::new(|| regex(r#"0xc[0-9a-f]{9}|resourceVersion\\":\\"[0-9]+"#));

/// The masks of one sequence on one server.
#[derive(Default)]
pub(crate) struct Masks {
    /// Everything that the sequence has sent. What it spelt out itself is never masked.
    sent: String,
    /// The last resourceVersion of each object.
    versions: HashMap<String, Value>,
    /// What the server has made up so far. Each is masked by its number, so that one which changes shows.
    made_up: HashMap<&'static str, Vec<String>>,
}

impl Masks {
    /// The answer as it is compared.
    ///
    /// `dumps` gathers the causes whose value is a dump. Shared with the other server, it masks what that prints there.
    pub(crate) fn apply(&mut self, request: &Request, answer: &Answer, dumps: &mut Vec<String>) -> Value {
        self.sent.push_str(&request.text());
        let mut body = answer.body.clone();
        self.object(&mut body, request);
        for item in body.get_mut("items").and_then(Value::as_array_mut).into_iter().flatten() {
            self.object(item, request);
        }
        if body["kind"] == "Table" {
            ages(&mut body);
        }
        if body["kind"] == "Status" {
            status(&mut body, dumps, request.url.contains(&format!("{NAME}.")) || request.is_about_definition());
        }
        let mut warnings = answer.warnings.clone();
        warnings.chunk_by_mut(|one, other| map_of(one) == map_of(other)).for_each(<[String]>::sort);
        let mut masked = json!({"code": answer.code, "warnings": warnings, "body": body});
        self.values(&mut masked, request.plural() == "services");
        masked
    }

    fn object(&mut self, object: &mut Value, request: &Request) {
        let is_definition = object["kind"] == "CustomResourceDefinition";
        if let Some(conditions) =
            object.pointer_mut("/status/conditions").and_then(Value::as_array_mut).filter(|_| is_definition)
        {
            conditions.sort_by_key(|condition| condition["type"].to_string());
        }
        let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) else { return };
        let uid = metadata.get("uid").map(Value::to_string);
        if let Some(version) = metadata.get_mut("resourceVersion") {
            let before = uid.filter(|_| !is_definition).map(|uid| match request.is_dry_run() {
                true => self.versions.get(&uid).cloned(),
                false => self.versions.insert(uid, version.clone()),
            });
            *version =
                before.map_or("<any>", |it| if it.as_ref() == Some(version) { "<same>" } else { "<moved>" }).into();
        }
        if let Some(entries) = metadata.get_mut("managedFields").and_then(Value::as_array_mut) {
            let key =
                |entry: &Value, names: &[&str]| Vec::from_iter(names.iter().map(|name| entry.text(name).to_owned()));
            // Only an order that follows from this server's own times is masked.
            if entries.is_sorted_by_key(|entry| key(entry, &["operation", "time", "manager"])) {
                entries.sort_by_key(|entry| key(entry, &["operation", "manager", "apiVersion", "subresource"]));
            }
        }
    }

    fn values(&mut self, value: &mut Value, has_ports: bool) {
        match value {
            Value::String(text) => {
                *text = self.text(text, &MADE_UP).into();
                if has_ports {
                    *text = self.text(text, &NODE_PORT).into();
                }
            }
            Value::Number(number) if has_ports => {
                let masked = self.text(&number.to_string(), &NODE_PORT);
                if masked.starts_with('<') {
                    *value = masked.into();
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.values(item, has_ports)),
            Value::Object(entries) => entries.values_mut().for_each(|entry| self.values(entry, has_ports)),
            _ => {}
        }
    }

    fn text(&mut self, text: &str, pattern: &Regex) -> String {
        let mask = |found: &Captures| {
            let names = ["uid", "time", "address", "generated"];
            let (name, value) =
                (names.into_iter().find(|name| found.name(name).is_some()).unwrap_or("port"), &found[0]);
            // The generator's times lie in 2020 and 2021, and the server may respell them.
            if self.sent.contains(value) || (name == "time" && ("2020".."2022").contains(&value)) {
                return value.to_owned();
            } else if name == "time" {
                return if value.contains('.') { "<microtime>" } else { "<time>" }.to_owned();
            }
            let known = self.made_up.entry(name).or_default();
            if !known.iter().any(|known| known == value) {
                known.push(value.to_owned());
            }
            format!("<{name} {}>", 1 + known.iter().take_while(|known| *known != value).count())
        };
        pattern.replace_all(text, mask).into_owned()
    }
}

/// Hides how long ago something was, in the columns that say so.
fn ages(table: &mut Value) {
    const TIMED: [&str; 6] = ["Age", "Duration", "First Seen", "Last Schedule", "Last Seen", "Restarts"];
    static AGE: LazyLock<Regex> = LazyLock::new(|| regex("(?:[0-9]+[smhdy])+"));
    let columns = table.list("columnDefinitions").iter();
    let timed: Vec<_> = columns.map(|column| TIMED.iter().any(|name| column["name"] == *name)).collect();
    for row in table.get_mut("rows").and_then(Value::as_array_mut).into_iter().flatten() {
        let cells = row.get_mut("cells").and_then(Value::as_array_mut).into_iter().flatten();
        for (cell, _) in cells.zip(&timed).filter(|(_, timed)| **timed) {
            if let Value::String(text) = cell {
                *text = AGE.replace_all(text, "<age>").into();
            }
        }
    }
}

/// Turns each cause into one line, and takes those lines out of the message, which then shows only what else it says.
fn status(body: &mut Value, dumps: &mut Vec<String>, walks_maps: bool) {
    let mut message = body["message"].as_str().unwrap_or_default().to_owned();
    // Before 1.34, a refused update of a pod or a volume ends in a diff whose layout is random on purpose.
    if ["\n  core.", "\n\u{a0}\u{a0}core.", "\n{\"Volumes\""].iter().any(|start| message.contains(start)) {
        dumps.push(GO_DIFF.to_owned());
    }
    let has_go_diff = dumps.iter().any(|dump| dump == GO_DIFF);
    let without_dumps = |text: &str| without_dumps(if has_go_diff { before_diff(text) } else { text }, walks_maps);
    if let Some(causes) = body.pointer_mut("/details/causes").and_then(Value::as_array_mut) {
        let part = |cause: &Value, key: &str| cause[key].as_str().unwrap_or_default().to_owned();
        let mut parts: Vec<_> =
            causes.iter().map(|it| (part(it, "field"), part(it, "message"), part(it, "reason"))).collect();
        let mut quoted: Vec<_> = parts.iter().map(|(field, text, _)| format!("{field}: {text}")).collect();
        quoted.sort_by_key(|line| std::cmp::Reverse(line.len()));
        message = quoted.iter().fold(message, |message, line| message.replace(line, "<cause>"));
        for (field, text, _) in &mut parts {
            *text = without_dumps(text);
            let Some((before, value)) = text.split_once("value: ") else { continue };
            let masked = format!("{before}value: <dump>{}", &value[end_of_dump(value)..]);
            if masked == *text {
                dumps.push(format!("{field}: {masked}"));
            } else if dumps.contains(&format!("{field}: {masked}")) {
                *text = masked;
            }
        }
        // The causes about one value of one field keep their order.
        for walked in parts.chunk_by_mut(|one, other| walks_maps || map_of(&one.0) == map_of(&other.0)) {
            walked.sort_by_key(|(field, text, _)| (field.clone(), bad_value(text).to_owned()));
        }
        if parts.iter().all(|(_, _, reason)| reason == "FieldManagerConflict") {
            parts.sort_by(|one, other| one.1.cmp(&other.1));
        }
        *causes = parts.iter().map(|(field, text, reason)| format!("{field}: {text} ({reason})").into()).collect();
    }
    if body["message"].is_string() {
        if walks_maps {
            message = UNDECLARED.replace_all(&message, ".<field>: field not declared").into_owned();
        }
        // An apply lists its type errors in the order of a Go map.
        let mut lines: Vec<_> = message.lines().collect();
        lines.chunk_by_mut(|one, other| one.starts_with("  .") && other.starts_with("  .")).for_each(<[_]>::sort);
        body["message"] = without_dumps(&lines.join("\n")).into();
    }
}

/// The map whose key a field path names, such as `spec.hard` of `spec.hard[cpu]`; or else the whole path.
fn map_of(field: &str) -> &str {
    let is_key = |&(at, _): &(usize, &str)| !field[at + 1..].starts_with(|letter: char| letter.is_ascii_digit());
    field.match_indices('[').find(is_key).map_or(field, |(at, _)| &field[..at])
}

fn bad_value(message: &str) -> &str {
    message.split_once("value: ").map_or("", |(_, value)| &value[..end_of_dump(value)])
}

fn before_diff(text: &str) -> &str {
    let is_refusal = text.contains("may not change fields") || text.contains("immutable after creation");
    text.split_once('\n').filter(|_| is_refusal).map_or(text, |(words, _)| words)
}

/// Masks `all` dumps, or only those that are opaque.
fn without_dumps(text: &str, all: bool) -> String {
    let Some(found) = GO_DUMP.find(text) else { return ADDRESS_OR_VERSION.replace_all(text, "<varies>").into_owned() };
    let (before, dump) = text.split_at(found.start() + "value: ".len());
    let (dump, after) = dump.split_at(end_of_dump(dump));
    let dump =
        if all || OPAQUE.is_match(dump) { "<dump>".into() } else { ADDRESS_OR_VERSION.replace_all(dump, "<varies>") };
    format!("{before}{dump}{}", without_dumps(after, all))
}

/// The first colon outside quotes and brackets.
fn end_of_dump(dump: &str) -> usize {
    let (mut depth, mut quoted, mut escaped) = (0, false, false);
    let ends = |letter: char| {
        match letter {
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            '"' => quoted = !quoted,
            '[' | '{' | '(' if !quoted => depth += 1,
            ']' | '}' | ')' if !quoted => depth -= 1,
            _ => {}
        }
        letter == ':' && depth == 0 && !quoted
    };
    dump.find(ends).unwrap_or(dump.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dump_is_masked_but_not_the_words_around_it() {
        let dump = r#"Invalid value: core.Probe{Name:"a}: b", Port:(*int32)(0xc001234567)}: field is immutable"#;
        assert_eq!(without_dumps(dump, true), "Invalid value: <dump>: field is immutable");
        assert_eq!(without_dumps(dump, false), dump.replace("0xc001234567", "<varies>"));
        for plain in [r#"Invalid value: "core.Probe{": no"#, r#"Invalid value: {"app":"web"}: no"#] {
            assert_eq!(without_dumps(plain, true), plain);
        }
    }

    #[test]
    fn only_what_the_server_made_up_is_masked() {
        let request = Request::new("POST", "/api/v1/namespaces/a/services", json!({"sent": [30003, "10.96.0.21"]}));
        let body = json!([
            30003,
            31999,
            32000,
            31999,
            32768,
            "10.96.0.21",
            "10.96.7.7",
            "2020-01-02T03:04:05Z",
            "2031-01-02T03:04:05Z"
        ]);
        let masked = Masks::default().apply(&request, &Answer { body, ..Answer::default() }, &mut Vec::new());
        assert_eq!(
            masked["body"],
            json!([
                30003,
                "<port 1>",
                "<port 2>",
                "<port 1>",
                32768,
                "10.96.0.21",
                "<address 1>",
                "2020-01-02T03:04:05Z",
                "<time>"
            ])
        );
    }
}
