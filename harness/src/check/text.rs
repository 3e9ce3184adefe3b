//! What a check found, for a terminal.

use std::path::PathBuf;

use super::{Check, Told, results};
use crate::output::page::{DIM, GREEN, PLAIN, Page, RED, YELLOW, counted};
use crate::report::{Baseline, Report, Status};

/// `saved` has the file of each finding that is no note, or is empty. Known findings are told only if `verbose`.
pub(crate) fn render(
    check: &Check,
    (told, saved): (&[Told], &[PathBuf]),
    (report, baseline): (&Report, &Baseline),
    verbose: bool,
) -> Page {
    let mut page = Page::default();
    let is_known = |told: &Told| baseline.surprise(&check.result(told.title(), Status::Failed, None)).is_none();
    for (index, told) in told.iter().enumerate().filter(|(_, told)| verbose || !is_known(told)) {
        describe(&mut page, told, is_known(told));
        let file = saved.get(index).map(|path| path.display().to_string());
        page.labelled(2, "saved       ", PLAIN, &file.unwrap_or_default());
        page.gap();
    }
    let notes = told.iter().filter(|told| told.finding.kind.is_note()).count();
    let (style, findings) = match told.len() - notes {
        0 => (GREEN, "no findings".to_owned()),
        count => (RED, counted(count, "finding")),
    };
    let notes = if notes == 0 { String::new() } else { format!(" and {}", counted(notes, "note")) };
    let (tool, release, objects) = (check.tool.name(), check.profile.release(), check.objects().count());
    page.put(
        0,
        style.bold(),
        &format!("{tool} on Kubernetes {release}: {findings}{notes} in {}", counted(objects, "object")),
    );
    page.against(baseline, report, told.iter().filter(|told| is_known(told)).count());
    page
}

fn describe(page: &mut Page, told @ Told { finding, mismatch, .. }: &Told, is_known: bool) {
    let (style, aside) = match (finding.kind.is_note(), is_known) {
        (true, _) => (YELLOW, " (note)"),
        (_, true) => (YELLOW, " (known)"),
        _ => (RED, ""),
    };
    let heading = format!("{}{aside}  {}  {}", finding.kind, results::name(&finding.object), finding.path);
    page.put(0, style.bold(), heading.trim_end());
    let advice = finding.cause.advice();
    let lines = [
        ("at          ", PLAIN, finding.at.to_string()),
        ("wanted      ", GREEN, mismatch.wanted.clone()),
        ("found       ", RED, mismatch.found.clone()),
        ("cause       ", PLAIN, advice.why.to_owned()),
        ("remedy      ", PLAIN, advice.remedy.to_owned()),
        ("avoided by  ", PLAIN, told.avoiding()),
        ("scenario    ", DIM, advice.scenario.map(|name| format!("reapply run --filter {name}")).unwrap_or_default()),
    ];
    for (label, style, text) in lines {
        page.labelled(2, label, style, &text);
    }
}
