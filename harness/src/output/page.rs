//! Text for a terminal. Styles are always written; the stream that prints them drops them unless it is a terminal.

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::printable;

pub(crate) const RED: Style = AnsiColor::Red.on_default();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const PLAIN: Style = Style::new();

/// All that is put on it is made `printable`.
#[derive(Default)]
pub(crate) struct Page(String);

impl Page {
    /// A text with no styles.
    pub fn of(text: &str) -> Self {
        Self(printable(text))
    }

    pub(super) fn styled(&self) -> &str {
        &self.0
    }

    pub fn plain(&self) -> String {
        anstream::adapter::strip_str(self.0.trim_end()).to_string()
    }

    /// One line, of parts that each have a style.
    pub fn row(&mut self, indent: usize, parts: &[(Style, &str)]) {
        let part = |(style, text): &(Style, &str)| format!("{style}{}{style:#}", printable(text).replace('\n', " "));
        self.0 += &format!("{:indent$}{}\n", "", parts.iter().map(part).join("  "));
    }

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
