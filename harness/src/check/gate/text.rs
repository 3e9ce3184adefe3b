//! What a check found, for a terminal.

use super::group::Group;
use super::{Gate, Standing};
use crate::judge::Severity;
use crate::output::page::{DIM, GREEN, PLAIN, Page, RED, YELLOW};
use crate::report::{Baseline, Report};

impl Gate {
    /// With `verbose`, nothing is cut short, and findings that were there before are shown too.
    pub fn page(&self, (report, baseline): (&Report, &Baseline), [verbose, explain]: [bool; 2]) -> Page {
        let mut page = Page::default();
        let is_shown = |standing: &Standing| match standing {
            Standing::Fails | Standing::Tolerated => true,
            Standing::Known | Standing::AlreadyThere => verbose,
            Standing::Waived(_) => false,
        };
        for group in self.groups(is_shown) {
            describe(&mut page, &group, verbose);
            page.gap();
        }
        for (reason, names) in self.waived() {
            page.labelled(0, "waived  ", PLAIN, &names.join("\n"));
            page.labelled(2, "reason      ", PLAIN, reason);
        }
        for remark in self.remarks() {
            page.labelled(0, "note: ", PLAIN, &remark);
        }
        page.put(0, DIM, &self.already_there().unwrap_or_default());
        for (name, outcome) in self.outcomes().filter(|_| explain) {
            page.put(0, DIM, name);
            outcome.excused.explain(&mut page, "excused");
        }
        let style = if self.fails() || self.obstacle().is_some() { RED } else { GREEN };
        page.put(0, style.bold(), &self.summary());
        page.against(baseline, report, self.entries().filter(|(_, it)| it.standing == Standing::Known).count());
        page
    }

    /// Each reason, with the names of the findings that it waives.
    pub(super) fn waived(&self) -> Vec<(&str, Vec<String>)> {
        let mut all = std::collections::BTreeMap::<&str, Vec<_>>::new();
        for (application, entry) in self.entries() {
            let Standing::Waived(reason) = &entry.standing else { continue };
            all.entry(reason)
                .or_default()
                .push(super::results::prefix(application, !application.is_empty()) + &entry.name());
        }
        all.into_iter().collect()
    }
}

fn describe(page: &mut Page, group: &Group, whole: bool) {
    let first = group.first();
    let style = if first.severity == Severity::Error && first.standing == Standing::Fails { RED } else { YELLOW };
    let application = (!group.application.is_empty()).then(|| format!("in {}", group.application));
    let (kind, aside) = (first.kind.to_string(), group.aside().map(|aside| format!("({aside})")));
    for block in group.blocks(whole) {
        for [objects, fields] in &block.headings {
            let strong = [&kind, objects, fields].map(|text| (style.bold(), text.as_str()));
            let weak = application.iter().chain(&aside).map(|text| (style, text.as_str()));
            page.row(0, &strong.into_iter().chain(weak).filter(|(_, text)| !text.is_empty()).collect::<Vec<_>>());
        }
        for (label, text) in &block.lines {
            let style = match *label {
                "wanted" => GREEN,
                "found" => RED,
                "scenario" => DIM,
                _ => PLAIN,
            };
            page.labelled(2, &format!("{label:12}"), style, text);
        }
    }
}
