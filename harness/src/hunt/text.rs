//! What a hunt found, for a terminal.

use std::path::PathBuf;

use reapply_model::codec::yaml;
use reapply_model::value::Value;

use super::{Bag, Catch, Hunt, WriteMode};
use crate::assert::diff;
use crate::output::page::{BOLD, DIM, GREEN, PLAIN, Page, RED, counted};
use crate::report::transcript;

/// How many of a cause's fields are named.
const FIELDS: usize = 5;

/// `saved` has each catch's file, or is empty.
pub(crate) fn render(hunt: &Hunt, bag: &Bag, saved: &[PathBuf], explain: bool) -> Page {
    let mut page = Page::default();
    for (index, catch) in bag.catches.iter().enumerate() {
        describe(&mut page, catch);
        if let Some(path) = saved.get(index) {
            page.labelled(2, "saved   ", PLAIN, &path.display().to_string());
        }
        page.gap();
    }
    if explain {
        bag.excused.explain(&mut page, "excused");
    }
    bag.skipped.explain(&mut page, "skipped");
    let (style, found) = match bag.catches.len() {
        0 if bag.is_mostly_skipped() => (RED, "no verdict".to_owned()),
        0 => (GREEN, "no findings".to_owned()),
        causes => (RED, counted(causes, "cause")),
    };
    let (tool, cases) = (hunt.tool.name(), counted(hunt.cases, "case"));
    let counts = format!("{} judged, {} skipped", bag.judged, bag.skipped.total());
    page.put(0, style.bold(), &format!("{tool}: {found} in {cases} (seed {}; {counts})", hunt.seed));
    if !explain && bag.excused.total() > 0 {
        page.put(0, DIM, &format!("{} excused; --explain says why.", counted(bag.excused.total(), "difference")));
    }
    if saved.len() < bag.catches.len() {
        page.put(0, DIM, "--out DIR saves each example as a scenario.");
    }
    page
}

fn describe(page: &mut Page, Catch { group, finding, story, .. }: &Catch) {
    let heading = format!("{} {}", finding.kind.to_string().to_uppercase(), finding.name());
    page.put(0, RED.bold(), &format!("{heading}  ({})", counted(group.cases, "case")));
    let mut last: Option<&Value> = None;
    let is_edited = story.before.iter().any(|(step, old)| !matches!(step, WriteMode::Patch(..)) && *old != story.new);
    let steps = story.before.iter().map(|(step, document)| (*step, document)).chain([(WriteMode::Apply, &story.new)]);
    for (index, (step, document)) in steps.enumerate() {
        let title = |words: &str| format!("step {}: {words}", index + 1);
        if let WriteMode::Patch(manager, _) = step {
            page.put(2, BOLD, &title(&format!("patch by {manager}")));
            page.put(4, PLAIN, &transcript::excerpt(&document.to_string()));
            continue;
        }
        let verb = if step == WriteMode::Create { "create" } else { "apply" };
        match last.replace(document) {
            None => {
                page.put(2, BOLD, &title(&format!("{verb} {}", finding.object)));
                // Where it is edited, the diffs show the part that matters.
                if !is_edited {
                    page.put(4, DIM, &transcript::excerpt(&yaml::to_string(document)));
                }
            }
            Some(last) if last == document => page.put(2, BOLD, &title("apply the same manifest")),
            Some(last) => {
                page.put(2, BOLD, &title("apply it, edited"));
                for line in transcript::excerpt(&diff(("", last), ("", document))).lines().skip(2) {
                    match line.chars().next() {
                        Some('+') => page.put(4, GREEN, line),
                        Some('-') => page.put(4, RED, line),
                        _ => page.put(4, DIM, line),
                    }
                }
            }
        }
    }
    let mismatch = transcript::shorten(finding.mismatch());
    page.put(2, BOLD, &mismatch.subject());
    page.labelled(4, "wanted  ", GREEN, &mismatch.wanted);
    page.labelled(4, "found   ", RED, &mismatch.found);
    page.labelled(2, "cause   ", PLAIN, &finding.why);
    let also: Vec<_> = group.kinds.iter().skip(1).map(ToString::to_string).collect();
    page.labelled(2, "also    ", PLAIN, &also.join(", "));
    let (named, more) = group.fields.split_at(group.fields.len().min(FIELDS));
    let more = if more.is_empty() { String::new() } else { format!(", and {} more", more.len()) };
    page.labelled(2, "fields  ", PLAIN, &format!("{}{more}", named.join(", ")));
}
