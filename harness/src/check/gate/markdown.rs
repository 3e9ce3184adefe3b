//! What a check found, as a comment on a pull request.

use itertools::Itertools;

use super::group::Group;
use super::{Gate, Standing};
use crate::judge::Severity;
use crate::output::page::counted;
use crate::report::markdown::escape;
use crate::report::{Baseline, Report, Surprise};

/// GitHub takes 65,536 characters in a comment. This leaves room for the last line, and for a bot's own.
const LIMIT: usize = 60_000;
/// Of one value or message, in characters.
const LONGEST: usize = 1_500;

impl Gate {
    /// Errors come first, so that what is cut off at the end matters least.
    pub fn markdown(&self, report: &Report, baseline: &Baseline) -> String {
        let mended: Vec<_> =
            baseline.surprises(report).filter(|(_, it)| matches!(it, Surprise::UnexpectedPass(_))).collect();
        let verdict = match self.obstacle() {
            Some(_) => "could not run",
            None if self.fails() || !mended.is_empty() => "failed",
            None => "passed",
        };
        let mut parts = Vec::new();
        for application in &self.applications {
            let Err(fault) = &application.outcome else { continue };
            parts.push(format!("\n**Not checked:** {} {}\n", code(&application.name), prose(fault)));
        }
        let mut section = None;
        for group in self.groups(|standing| matches!(standing, Standing::Fails | Standing::Tolerated)) {
            let severity = group.first().severity;
            let title = match severity {
                _ if section.replace(severity) == Some(severity) => "",
                Severity::Error => "\n### Errors\n",
                Severity::Warning => "\n### Warnings\n",
                Severity::Note => "\n### Notes\n",
            };
            parts.extend(
                described(&group).into_iter().zip(0..).map(|(it, at)| [if at == 0 { title } else { "" }, &it].concat()),
            );
        }
        let known = self.entries().filter(|(_, entry)| entry.standing == Standing::Known).count();
        let waived =
            self.waived().into_iter().flat_map(|(reason, names)| names.into_iter().map(move |it| (it, reason)));
        let more =
            (mended.iter().map(|(result, _)| format!("Gone, but still in the baseline: {}", code(&result.scenario))))
                .chain(waived.map(|(name, reason)| format!("Waived: {}. {}", code(&name), prose(reason))))
                .chain((known > 0).then(|| format!("In the baseline: {}.", counted(known, "finding"))))
                .chain(self.already_there().into_iter().chain(self.remarks()).map(|remark| prose(&remark)));
        parts.extend(
            more.zip(0..).map(|(line, at)| format!("{}- {line}\n", if at == 0 { "\n### Remarks\n\n" } else { "" })),
        );

        let mut page = format!("## reapply check: {verdict}\n\n{}\n", prose(&self.summary()));
        for (shown, part) in parts.iter().enumerate() {
            if page.len() + part.len() > LIMIT {
                return page + &format!("\n{} more did not fit; the job's log has them.\n", parts.len() - shown);
            }
            page += part;
        }
        page
    }
}

fn described(group: &Group) -> Vec<String> {
    let application =
        if group.application.is_empty() { String::new() } else { format!(" in {}", code(group.application)) };
    let heading = |names: &[String; 2]| {
        let mut names = names.iter().filter(|name| !name.is_empty()).map(|name| code(name));
        format!("**{}** {}{application}", group.first().kind, names.join(" "))
    };
    let line = |(label, text): &(&str, String)| {
        let is_prose = matches!(*label, "cause" | "remedy" | "avoided by");
        format!("- {label}: {}\n", if is_prose { prose(text) } else { code(text) })
    };
    let blocks = group.blocks(false).into_iter().map(|block| {
        let mut headings = block.headings.iter().map(heading);
        format!("\n{}\n\n{}", headings.join("  \n"), block.lines.iter().map(line).collect::<String>())
    });
    blocks.collect()
}

/// GitHub makes no link or mention of what is in code.
fn code(text: &str) -> String {
    format!("<code>{}</code>", escape(&shortened(text)))
}

/// A word joiner keeps a name from calling its owner to the pull request.
fn prose(text: &str) -> String {
    escape(&shortened(text)).replace('@', "@&#8288;")
}

/// Redacted first, since the cut may fall inside a secret.
fn shortened(text: &str) -> String {
    let text = crate::secrets::redact(text);
    text.char_indices().nth(LONGEST).map_or_else(|| text.to_string(), |(end, _)| format!("{}…", &text[..end]))
}
