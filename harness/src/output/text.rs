//! Making text safe to show.

use std::fmt::Display;

use itertools::Itertools;
use reapply_model::value::Value;

use crate::secrets;

/// What CI systems obey wherever it stands in a line of a log: GitHub, Azure Pipelines and TeamCity.
const COMMANDS: [&str; 3] = ["##[", "##vso[", "##teamcity["];

/// Text with no value of a Secret, and nothing that a terminal or a CI system would obey.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for line in secrets::redact(text).split_inclusive('\n') {
        // GitHub obeys a line that starts so, however far it is indented.
        let command = line.trim_start().starts_with("::").then(|| line.len() - line.trim_start().len());
        for (at, c) in line.char_indices() {
            shown.extend((Some(at) == command).then_some('\\'));
            if is_unseen(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
        }
    }
    COMMANDS.iter().fold(shown, |shown, command| shown.replace(command, &command.replace('[', "\\[")))
}

/// JSON on one line that reads back as `value`, and that is as harmless in a log as `printable` text.
pub(crate) fn json(value: &Value) -> String {
    let mut shown = String::new();
    let mut last = ' ';
    for c in value.to_string().chars() {
        if [std::mem::replace(&mut last, c), c] == ['#'; 2] || is_unseen(c) {
            shown.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Whether it hides, breaks or reorders the text around it. Joiners are left, as scripts and emoji need them.
fn is_unseen(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t'
        || matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{ffff}' | '\u{e0000}'..='\u{e007f}')
}

/// `text` as one word of a shell's command line.
pub(crate) fn shell_word(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "/._-+@:".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// The first `most` of `names`, and how many more there are.
pub(crate) fn listed(names: &[impl Display], most: usize) -> String {
    let more = names.len().checked_sub(most).filter(|more| *more > 0).map(|more| format!(" and {more} more"));
    names.iter().take(most).join(", ") + &more.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_and_unseen_characters_become_text() {
        for (text, shown) in [
            ("a\n \u{a0}::error::b", "a\n \u{a0}\\::error::b"),
            ("a\r::stop-commands::b", "a\\r::stop-commands::b"),
            ("a ##[error]b ##vso[task.complete]", "a ##\\[error]b ##vso\\[task.complete]"),
            ("\u{1b}[2J a\u{202e}b\u{2066}", "\\u{1b}[2J a\\u{202e}b\\u{2066}"),
            ("std::fmt हिन्दी 👩‍💻", "std::fmt हिन्दी 👩‍💻"),
        ] {
            assert_eq!(printable(text), shown);
            assert_eq!(printable(shown), shown);
        }
    }

    #[test]
    fn json_keeps_what_it_escapes() {
        let value = Value::from("a\u{202e}\u{e0041} ###[error]");
        assert_eq!(json(&value), r#""a\u202e\udb40\udc41 #\u0023\u0023[error]""#);
        assert_eq!(serde_json::from_str::<Value>(&json(&value)).unwrap(), value);
    }
}
