//! The matrix as one page that needs nothing else. Its script only hides and shows what is written here.

use std::collections::BTreeSet;

use super::conformance::{Conformance, Verdict};
use super::matrix::{Column, Matrix, Row};
use super::{Baseline, CaseResult, Details, Report, Status};
use crate::output::printable;
use crate::scenario::About;

pub(super) fn render(report: &Report, baseline: &Baseline) -> String {
    let Matrix { columns, rows } = Matrix::of(report);
    let tags: BTreeSet<_> = rows.iter().filter_map(|row| row.about).flat_map(|about| &about.tags).collect();
    let releases: BTreeSet<_> = report.results.iter().map(|result| result.kubernetes.as_str()).collect();
    let option = |name: &str| format!("<option value=\"{0}\">{0}</option>", escape(name));
    format!(
        include_str!("html/page.html"),
        style = include_str!("html/page.css"),
        script = include_str!("html/page.js"),
        releases = escape(&Vec::from_iter(releases).join(", ")),
        count = rows.len(),
        tags = tags.into_iter().map(|tag| option(tag)).collect::<String>(),
        tools = columns.iter().map(|column| option(&column.title)).collect::<String>(),
        headings = columns.iter().map(heading).collect::<String>(),
        rows = rows.iter().map(|each| row(each, &columns, baseline)).collect::<String>(),
    )
}

fn heading(column: &Column) -> String {
    let (title, version) = (escape(&column.title), escape(column.version.unwrap_or_default()));
    let bar = Status::ALL
        .map(|status| format!("<i class=\"{status}\" style=\"flex:{}\"></i>", column.count(status)))
        .concat();
    let passed = column.count(Status::Passed);
    let tried = passed + column.count(Status::Failed) + column.count(Status::Error);
    let verdict = |at: &Conformance| {
        let class = match at.verdict() {
            Verdict::Conformant => Status::Passed,
            Verdict::Partial => Status::Unsupported,
            Verdict::NotConformant => Status::Failed,
        };
        format!("<small class=\"{class}\">{}: {at}</small>", at.level)
    };
    let verdicts: String = Conformance::of(column).iter().map(verdict).collect();
    format!(
        "<th scope=\"col\" data-tool=\"{title}\">{title}<small>{version}</small>{verdicts}<span class=\"bar\">{bar}</span>\
         <small>{passed} of {tried} passed</small></th>"
    )
}

fn row(row: &Row, columns: &[Column], baseline: &Baseline) -> String {
    let about = row.about.cloned().unwrap_or_default();
    let link = row.link().map(|link| format!(" <a href=\"{}\" rel=\"noreferrer\">source</a>", escape(link)));
    let tags: String = about.tags.iter().map(|tag| format!(" <span class=\"tag\">{}</span>", escape(tag))).collect();
    let level = row.level().map(|level| format!("<b>{level}</b> ")).unwrap_or_default();
    let (mut cells, mut panels) = (String::new(), String::new());
    for (result, column) in row.cells.iter().zip(columns) {
        let tool = escape(&column.title);
        let Some(result) = result else {
            cells += &format!("<td data-tool=\"{tool}\"></td>");
            continue;
        };
        let (status, verdict) = (result.status, result.verdict());
        let surprise = baseline.surprise(result).filter(|_| !baseline.is_empty());
        let surprise =
            surprise.map(|surprise| format!("<small class=\"surprise\">{surprise}</small>")).unwrap_or_default();
        cells += &format!(
            "<td data-tool=\"{tool}\" data-status=\"{status}\"><button class=\"{status}\" aria-expanded=\"false\">{verdict}</button>{surprise}</td>"
        );
        panels += &format!(
            "<tr class=\"panel\" data-for=\"{tool}\" hidden><td colspan=\"{}\"><h2>{}: {verdict}</h2>{}</td></tr>\n",
            columns.len() + 1,
            escape(&result.title()),
            result.details.as_ref().map(|details| panel(result, details)).unwrap_or_default(),
        );
    }
    format!(
        "<tbody><tr><th scope=\"row\">{}{tags}{}<small>{level}{}</small></th>{cells}</tr>\n{panels}</tbody>\n",
        escape(row.scenario),
        link.unwrap_or_default(),
        prose(&about.description),
    )
}

fn panel(result: &CaseResult, details: &Details) -> String {
    let step = |(index, title): (usize, &String)| {
        let class = match result.step {
            Some(number) if number == index + 1 => "stopped",
            Some(number) if number < index + 1 => "skipped",
            _ => "",
        };
        format!("<li class=\"{class}\">{}</li>", escape(title))
    };
    let steps: String = details.steps.iter().enumerate().map(step).collect();
    let mut html = format!("<small>{}</small><ol>{steps}</ol>", escape(&details.at));
    for mismatch in &details.mismatches {
        let (subject, wanted, found) = (escape(&mismatch.subject()), escape(&mismatch.wanted), escape(&mismatch.found));
        html += &format!(
            "<pre><b>{subject}</b><span class=\"wanted\">wanted  {wanted}</span><span class=\"found\">found   {found}</span></pre>"
        );
    }
    let diff_line = |line: &str| {
        let class = match line.chars().next() {
            Some('-') => "wanted",
            Some('+') => "found",
            _ => "",
        };
        format!("<span class=\"{class}\">{}</span>", escape(line))
    };
    let blocks = [
        ("Reason", escape(&details.reason)),
        ("Diff", details.diff.lines().map(diff_line).collect()),
        ("Requests", escape(&details.requests.join("\n"))),
        ("Output", escape(&details.output)),
    ];
    for (heading, block) in blocks.iter().filter(|(_, block)| !block.is_empty()) {
        html += &format!("<h3>{heading}</h3><pre>{block}</pre>");
    }
    let About { why, remedy, limit, source, .. } = &details.about;
    for (heading, text) in [("Why tools fail it", why), ("Remedy", remedy), ("Limit", limit), ("Source", source)] {
        html.extend(text.iter().map(|text| format!("<h3>{heading}</h3><p>{}</p>", prose(text))));
    }
    html
}

/// Text in which pairs of backticks mark code.
fn prose(text: &str) -> String {
    let text = escape(text);
    if text.matches('`').count() % 2 == 1 {
        return text;
    }
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.to_owned(),
        _ => format!("<code>{piece}</code>"),
    };
    text.split('`').enumerate().map(piece).collect()
}

/// Safe between tags and in a quoted attribute.
fn escape(text: &str) -> String {
    let escaped = printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    escaped.replace('"', "&quot;").replace('\'', "&#39;")
}
