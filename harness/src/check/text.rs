//! What a check found, for a terminal.

use std::path::PathBuf;

use super::{Check, Checked, Explained, results};
use crate::output::page::{DIM, GREEN, PLAIN, Page, RED, YELLOW, counted};
use crate::report::{Baseline, Report, Status};

/// `saved` has the file of each finding that is no note, or is empty. Known findings are shown only if `verbose`.
pub(crate) fn render(
    check: &Check,
    (Checked { findings: all, excused, unreached }, saved): (&Checked, &[PathBuf]),
    (report, baseline): (&Report, &Baseline),
    [verbose, explain]: [bool; 2],
) -> Page {
    let mut page = Page::default();
    let is_known = |it: &Explained| baseline.surprise(&check.result(it.title(), Status::Failed, None)).is_none();
    for (index, it) in all.iter().enumerate().filter(|(_, it)| verbose || !is_known(it)) {
        describe(&mut page, it, is_known(it));
        let file = saved.get(index).map(|path| path.display().to_string());
        page.labelled(2, "saved       ", PLAIN, &file.unwrap_or_default());
        page.gap();
    }
    if !unreached.is_empty() {
        let names: Vec<_> = unreached.iter().take(5).map(results::name).collect();
        let count = counted(unreached.len(), "object");
        page.put(0, DIM, &format!("The tool failed before it came to {count}, such as {}.", names.join(", ")));
    }
    if explain {
        excused.explain(&mut page, "excused");
    }
    let notes = all.iter().filter(|it| it.finding.kind.is_note()).count();
    let (style, findings) = match all.len() - notes {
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
    page.against(baseline, report, all.iter().filter(|it| is_known(it)).count());
    page
}

fn describe(page: &mut Page, it @ Explained { finding, mismatch, .. }: &Explained, is_known: bool) {
    let (style, aside) = match (finding.kind.is_note(), is_known) {
        (true, _) => (YELLOW, " (note)"),
        (_, true) => (YELLOW, " (known)"),
        _ => (RED, ""),
    };
    let heading = format!("{}{aside}  {}  {}", finding.kind, results::name(&finding.object), finding.path);
    page.put(0, style.bold(), heading.trim_end());
    let cause = finding.cause;
    let lines = [
        ("at          ", PLAIN, finding.at.to_string()),
        ("wanted      ", GREEN, mismatch.wanted.clone()),
        ("found       ", RED, mismatch.found.clone()),
        ("cause       ", PLAIN, finding.why.clone()),
        ("remedy      ", PLAIN, finding.remedy.clone()),
        ("avoided by  ", PLAIN, it.avoiding()),
        ("scenario    ", DIM, cause.scenario().map(|name| format!("reapply run --filter {name}")).unwrap_or_default()),
    ];
    for (label, style, text) in lines {
        page.labelled(2, label, style, &text);
    }
}
