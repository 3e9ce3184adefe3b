//! Text for a terminal. Styles are always written; the stream that prints them drops them unless it is a terminal.

use anstyle::{AnsiColor, Style};

pub(crate) const RED: Style = AnsiColor::Red.on_default();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const PLAIN: Style = Style::new();

/// Users' text with nothing in it that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    let shown =
        |c: char| if c.is_control() && c != '\n' && c != '\t' { c.escape_debug().collect() } else { c.to_string() };
    text.chars().map(shown).collect()
}

#[derive(Default)]
pub(crate) struct Page(pub String);

impl Page {
    /// Each line of `text`, indented. The first has `label` before it, and the others line up.
    pub fn labelled(&mut self, indent: usize, label: &str, style: Style, text: &str) {
        for (index, line) in printable(text).lines().enumerate() {
            let (width, label) = (label.chars().count(), if index == 0 { label } else { "" });
            self.0 += &format!("{:indent$}{DIM}{label:width$}{DIM:#}{style}{line}{style:#}\n", "");
        }
    }

    pub fn put(&mut self, indent: usize, style: Style, text: &str) {
        self.labelled(indent, "", style, text);
    }

    pub fn gap(&mut self) {
        self.0.push('\n');
    }
}

/// Such as `1 case` and `2 cases`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
