//! What else would have worked: other tools, and remedies that are an edit or a flag. Each is tried on a fork of the
//! cluster, with only the objects concerned.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use reapply_model::value::Value;

use super::Check;
use crate::Error;
use crate::input::ObjectId;
use crate::judge::{Change, Excerpts, Finding, FindingKind, Fix, Observed, Snapshot, Trial, Verdict, put};
use crate::stage::{cores, side_by_side};
use crate::tool::{self, Tool, Tuning};

/// For how many objects of one cause anything is tried. More would take long, and tell nothing new.
const OBJECTS: usize = 50;

/// One other way to upgrade.
struct Attempt {
    tool: Arc<dyn Tool>,
    /// `None` for a built-in tool as it is. An edit here stands for all the findings' edits at once.
    change: Option<Change>,
}

impl Attempt {
    fn concerns(&self, finding: &Finding) -> bool {
        let is_of_a_tool = !finding.kind.is_note() && finding.kind != FindingKind::Invalid;
        match (&self.change, &finding.fix) {
            (None, _) => is_of_a_tool && !matches!(finding.observed, Observed::Stated { .. }),
            (Some(change), Some(fix)) => {
                is_of_a_tool && std::mem::discriminant(change) == std::mem::discriminant(&fix.change)
            }
            (Some(_), None) => false,
        }
    }
}

impl Check {
    /// Says in each finding's remedy what came of trying it, and gives the built-in tools that avoid each.
    pub(super) fn try_alternatives(
        &self,
        findings: &mut [Finding],
        (trial, before): (&Trial, &Snapshot),
        tuning: &Tuning,
    ) -> Result<Vec<Vec<String>>, Error> {
        let (mut counts, mut chosen) = (HashMap::<_, usize>::new(), HashSet::new());
        for finding in findings.iter().filter(|finding| !finding.kind.is_note()) {
            let count = counts.entry(finding.cause.name).or_default();
            *count += usize::from(*count < OBJECTS && chosen.insert(finding.object.clone()));
        }
        let concerns =
            |attempt: &Attempt, finding: &Finding| chosen.contains(&finding.object) && attempt.concerns(finding);
        let others = tool::built_in().into_iter().filter(|other| other.name() != self.tool.name());
        let forced = Tuning { force_conflicts: true, ..tuning.clone() }.apply_to(self.tool.clone()).ok();
        let changed = [
            (Change::Edit(Vec::new()), Some(self.tool.clone())),
            (Change::ForceConflicts, forced),
            (Change::ServerSide, tool::named("server-side")?),
            (Change::TakeOwnership, self.tool.with_flag("--take-ownership")),
            (Change::ApplyFirst(Value::Null), Some(self.tool.clone())),
        ];
        let changed =
            changed.into_iter().filter_map(|(change, tool)| Some(Attempt { tool: tool?, change: Some(change) }));
        let mut attempts: Vec<_> = others.map(|tool| Attempt { tool, change: None }).chain(changed).collect();
        attempts.retain(|attempt| findings.iter().any(|finding| concerns(attempt, finding)));
        if attempts.is_empty() {
            return Ok(Vec::new());
        }

        let excerpts = Excerpts::of(&self.upgrade);
        let verdicts = side_by_side(attempts.len(), cores(), |index| {
            let attempt @ Attempt { tool, change } = &attempts[index];
            let concerned = || findings.iter().filter(|finding| concerns(attempt, finding));
            let mut part = excerpts.around(concerned());
            if !matches!(change, Some(Change::Edit(_))) {
                let installed = before.restore();
                for fix in concerned().filter_map(|finding| finding.fix.as_ref()).filter(|_| change.is_some()) {
                    if let Change::ApplyFirst(object) = &fix.change {
                        installed.prepare(object).ok()?;
                    }
                }
                return trial.apply_part(installed, &**tool, &part.new).ok().map(by_object);
            }
            let mut objects: HashMap<_, _> =
                part.new.objects.iter_mut().map(|it| (it.id.clone(), &mut it.value)).collect();
            for finding in concerned() {
                if let (Some(Fix { change: Change::Edit(edits), .. }), Some(object)) =
                    (&finding.fix, objects.get_mut(&finding.object))
                {
                    // An edit that cannot be made leaves its finding, and so does not count as having worked.
                    edits.iter().for_each(|(path, value)| _ = put(object, &path.0, value.clone()));
                }
            }
            Trial::new(&self.judge, &part)
                .and_then(|it| it.apply_part(before.restore(), &**tool, &part.new))
                .ok()
                .map(by_object)
        })?;

        let mut avoided_by = vec![Vec::new(); findings.len()];
        for (finding, tools) in findings.iter_mut().zip(&mut avoided_by) {
            for (attempt, theirs) in attempts.iter().zip(&verdicts) {
                let Some(theirs) = theirs.as_ref().filter(|_| concerns(attempt, finding)) else { continue };
                let is_fix = attempt.change.is_some();
                let works = theirs.get(&finding.object).is_none_or(|all| {
                    all.as_ref().is_some_and(|all| !all.iter().any(|it| recurs(finding, it, is_fix)))
                });
                match finding.fix.as_ref().filter(|_| is_fix) {
                    Some(fix) if works => {
                        finding.remedy = format!("{} That was tried on a fork of the server, and worked.", fix.words)
                    }
                    Some(fix) if fix.words == finding.remedy => {
                        finding.remedy += " On a fork of the server, that alone was not enough."
                    }
                    None if works => tools.push(attempt.tool.name().to_owned()),
                    _ => {}
                }
            }
        }
        Ok(avoided_by)
    }
}

/// `None` for an object that the tool did not come to.
fn by_object(verdict: Verdict) -> HashMap<ObjectId, Option<Vec<Finding>>> {
    let mut all: HashMap<_, _> = verdict.unreached.into_iter().map(|id| (id, None)).collect();
    for finding in verdict.findings.into_iter().filter(|finding| !finding.kind.is_note()) {
        all.entry(finding.object.clone())
            .or_insert(Some(Vec::new()))
            .iter_mut()
            .for_each(|it| it.push(finding.clone()));
    }
    all
}

/// Whether a finding of another attempt shows that it does no better. One that is refused the object avoids nothing.
fn recurs(ours: &Finding, theirs: &Finding, is_fix: bool) -> bool {
    match (&ours.observed, &theirs.observed) {
        (_, Observed::Refusal(_)) => theirs.severity >= ours.severity,
        (Observed::SecondApply(_), Observed::SecondApply(_)) => !is_fix || ours.cause == theirs.cause,
        (Observed::SecondApply(_), _) | (_, Observed::SecondApply(_)) => false,
        (Observed::Refusal(_), _) => !is_fix || ours.overlaps(&theirs.path),
        _ => ours.overlaps(&theirs.path),
    }
}
