//! One tool's upgraded cluster: gathering the evidence of each object, and putting it through the three stages.

use std::collections::{BTreeSet, HashMap};

use reapply_model::value::Value;

use super::differences::{self, Difference, Observed, SecondApply};
use super::evidence::{DryRuns, Evidence, unknown_field};
use super::excuses::{self, Excuse, Tally, excuse};
use super::history::{Identity, Past};
use super::refusal::{self, Refusal, locate};
use super::upgrade::POLICIES;
use super::{Cause, Finding, FindingKind, History, Move, NoVerdict, Rejection, Severity, Trial, Upgrade, Verdict};
use crate::client::{ApiError, Client, Seen};
use crate::input::{Manifest, Manifests, ObjectId};
use crate::stage::{Stage, Traces, Transition};
use crate::tool::Tool;

const NOT_REACHED: Excuse = excuse("not-reached", "The tool failed before it came to this object.");
const SETTLES: Excuse = excuse("settles", "The second apply tidies up after the first, and the third does nothing.");
const WARNED: Cause = Cause::stated("server-warns", "The server takes the object, and warns of this.", "");

pub(super) struct Upgraded<'a> {
    trial: &'a Trial<'a>,
    /// The tool, and what it was given.
    applied: (&'a dyn Tool, &'a Manifests),
    history: &'a History,
    /// Of the cluster before the upgrade, and after it.
    clients: [&'a Client; 2],
    /// A fresh install by the tool, made only once there is something for it to excuse.
    fresh: Option<Stage>,
    /// Whether the cluster may warn of more than a fresh one does.
    has_policies: bool,
    pub verdict: Verdict,
}

impl<'a> Upgraded<'a> {
    pub fn new(
        trial: &'a Trial<'a>,
        applied: (&'a dyn Tool, &'a Manifests),
        history: &'a History,
        clients: [&'a Client; 2],
    ) -> Self {
        let has_policies = trial.upgrade.history.iter().any(|each| matches!(each, Move::Hold(_)))
            || trial.upgrade.earlier().any(|it| POLICIES.contains(&it.id.kind.as_str()));
        Self { trial, applied, history, clients, fresh: None, has_policies, verdict: Verdict::default() }
    }

    /// Judges the objects of one apply and its repeats. The third may have had fewer.
    pub fn step(&mut self, [first, second]: [&Traces; 2], third: Option<&Traces>) -> Result<(), NoVerdict> {
        let [mut refused, mut refused_again] = [first, second].map(|traces| self.refused(traces));
        let thrice: HashMap<_, _> = third.iter().flat_map(|it| &it.act.objects).map(|it| (&it.id, it)).collect();
        for (index, (once, twice)) in first.act.objects.iter().zip(&second.act.objects).enumerate() {
            let (id, refusal, again) = (&once.id, refused.remove(&index), refused_again.remove(&index));
            let is_done = refusal.is_none() && (once.moved() || first.reached(id));
            let is_late = !is_done && again.is_none() && (twice.moved() || second.reached(id));
            self.object([once, if is_late { twice } else { once }], |upgraded, evidence| {
                let start = upgraded.verdict.findings.len();
                if let Some(refusal) = refusal.clone().or(again.clone().filter(|_| !is_done)) {
                    upgraded.refusal(Refusal { is_overcome: is_late, ..refusal }, evidence)?;
                } else if !is_done && !is_late {
                    let standing = excuses::sift_offline(differences::of(evidence), evidence, &mut Tally::default());
                    if standing.iter().any(|difference| !difference.kind.is_note()) {
                        upgraded.verdict.excused.add(NOT_REACHED, id);
                        upgraded.verdict.unreached.insert(id.clone());
                    }
                }
                if is_done || is_late {
                    upgraded.fields(evidence)?;
                    let Verdict { findings, excused, .. } = &mut upgraded.verdict;
                    let repeats =
                        thrice.get(id).zip(third).map(|(it, third)| differences::of_second_apply(evidence, it, third));
                    let mut repeats = repeats.unwrap_or_default();
                    if let Some(refusal) = again {
                        repeats = vec![Difference::refused(Refusal { is_second: true, ..refusal })];
                    } else if repeats.is_empty() && !is_late {
                        // If the first apply gave NEW, a second that changes a value has spoilt that.
                        let is_faulty = findings[start..].iter().any(|it| !it.kind.is_note());
                        let is_harmless = |it: &Difference| match it.observed {
                            Observed::SecondApply(SecondApply::Writes) => is_faulty,
                            Observed::SecondApply(what) => {
                                matches!(what, SecondApply::WritesNothingNew | SecondApply::Claims)
                            }
                            _ => false,
                        };
                        repeats = differences::of_second_apply(evidence, twice, second);
                        if repeats.first().is_some_and(is_harmless) {
                            excused.add(SETTLES, id);
                            repeats.clear();
                        }
                    }
                    findings.extend(Finding::by_cause(repeats, evidence, &findings[start..]));
                }
                if upgraded.trial.judge.is_check {
                    upgraded.side_effects(evidence, start);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// A failure that kubectl's reading of the files explains is laid on no other object.
    fn refused(&self, traces: &Traces) -> std::collections::BTreeMap<usize, Refusal> {
        let (mut refused, Some(error)) = (refusal::refused(traces), &traces.act.outcome.error) else {
            return Default::default();
        };
        for (index, object) in traces.act.objects.iter().enumerate().filter(|(_, it)| !traces.reached(&it.id)) {
            if let Some(why) = self.trial.expected.get(&object.id).and_then(|expected| expected.unread) {
                refused.retain(|_, refusal| refusal.message != *error);
                refused.insert(index, Refusal::in_words(&why.cause));
            }
        }
        refused
    }

    fn refusal(&mut self, refusal: Refusal, evidence: &Evidence) -> Result<(), NoVerdict> {
        // Whether an unknown field is refused is the tool's choice, so a plain create only warns of it.
        let unknown: Vec<_> = evidence.warnings.iter().filter(|it| unknown_field(it).is_some()).cloned().collect();
        let difference = match Refusal::in_words(&unknown.join(", ")) {
            unknown if !unknown.message.is_empty() && !self.trial.judge.is_check => {
                return Err(NoVerdict::Invalid(Rejection::of(evidence.manifest, &unknown)));
            }
            unknown if !unknown.message.is_empty() && !refusal.is_overcome => {
                Difference { kind: FindingKind::Invalid, ..Difference::refused(unknown) }
            }
            _ if evidence.unread.is_some() => Difference { kind: FindingKind::Invalid, ..Difference::refused(refusal) },
            _ => Difference::refused(refusal),
        };
        let mut finding = Finding::new(difference, evidence, &[]);
        // With no class in sight, the refusal is this server's and may not be the cluster's.
        if finding.cause.name == "claim-cannot-grow" && finding.severity == Severity::Warning {
            finding.kind = FindingKind::Unchecked;
        }
        self.verdict.findings.push(finding);
        Ok(())
    }

    /// What a user should know, and is no tool's fault. The object's findings begin at `start`.
    fn side_effects(&mut self, evidence: &Evidence, start: usize) {
        let findings = &mut self.verdict.findings;
        if let Some(fewer) = differences::scaled_down(evidence) {
            findings.extract_if(start.., |it| it.path == fewer.path).for_each(drop);
            findings.push(Finding::new(fewer, evidence, &[]));
        }
        if findings[start..].iter().all(|it| !matches!(it.observed, Observed::Refusal(_))) {
            findings.extend(super::pods::denied(evidence, self.clients[1]));
        }
        let mut warnings = evidence.warnings.to_vec();
        if self.has_policies {
            let client = &self.clients[1].fresh();
            let server = Servers { trial: self.trial, clients: [client; 2], manifest: evidence.manifest };
            // Only its warnings are wanted: a refusal is a finding already.
            drop(evidence.found.map(|found| server.replace(found)));
            warnings.extend(client.take_warnings().into_iter().filter(|it| !evidence.warnings.contains(it)));
        }
        for warning in warnings.iter().filter(|it| unknown_field(it).is_none()) {
            let field =
                warning.split_once(": ").map(|(field, _)| field).filter(|it| !it.contains(' ') && it.contains('.'));
            let place = (evidence.manifest, locate(field.unwrap_or_default(), &[&evidence.manifest.value]));
            findings.push(Finding::stated(FindingKind::ServerWarning, &WARNED, place, ["no warning", warning]));
        }
    }

    /// Has `judge` look at the evidence of an object, if it is one of NEW: from before one step to after another.
    pub fn object(
        &mut self,
        [first, last]: [&Transition; 2],
        judge: impl FnOnce(&mut Self, &Evidence) -> Result<(), NoVerdict>,
    ) -> Result<(), NoVerdict> {
        let (trial, clients, none) = (self.trial, self.clients, Past::default());
        let Some(expected) = trial.expected.get(&first.id) else { return Ok(()) };
        let past = self.history.of(&Identity::of(&first.id, clients[1])).unwrap_or(&none);
        let server = Servers { trial, clients, manifest: expected.manifest };
        let [before, found, wanted] =
            [&first.before, &last.after, &expected.object].map(|it| it.as_ref().map(Seen::value));
        let (before, found, wanted) = (before.as_ref(), found.as_ref(), &wanted.unwrap_or_default());
        judge(self, &Evidence { before, found, wanted, ..expected.evidence(past, &server) })
    }

    pub fn fields(&mut self, evidence: &Evidence) -> Result<(), NoVerdict> {
        let (Verdict { findings, excused, .. }, mut so_far) = (&mut self.verdict, Tally::default());
        let standing = excuses::sift_offline(differences::of(evidence), evidence, &mut so_far);
        if standing.is_empty() {
            excused.merge(so_far);
            return Ok(());
        }
        let stage = match &mut self.fresh {
            Some(stage) => stage,
            none => none.insert(self.trial.fresh_install(self.applied.0, self.applied.1)?),
        };
        let fresh = stage.cluster.client.live(&evidence.manifest.id)?;
        let evidence = &Evidence { fresh: fresh.as_ref(), ..evidence.clone() };
        let standing = excuses::sift(differences::of(evidence), evidence, excused);
        findings.extend(standing.into_iter().map(|difference| Finding::new(difference, evidence, &[])));
        Ok(())
    }

    pub fn orphans<'m>(&mut self, new: impl Iterator<Item = &'m Manifest>) -> Result<(), NoVerdict> {
        let (trial, clients @ [_, client]) = (self.trial, self.clients);
        let kept: BTreeSet<_> = new.map(|object| Identity::of(&object.id, client)).collect();
        let namespaces: BTreeSet<_> = trial.expected.keys().filter_map(|id| id.namespace.as_ref()).collect();
        for (_, past) in self.history.all().filter(|(identity, _)| !kept.contains(identity)) {
            let Some(manifest @ Manifest { id, .. }) = past.written.last() else { continue };
            let is_in_use = id.is_namespace() && namespaces.contains(&id.name);
            if !is_in_use && client.live(id)?.is_some_and(|live| live["metadata"]["deletionTimestamp"].is_null()) {
                let server = Servers { trial, clients, manifest };
                let orphan = Difference::new(FindingKind::Orphan, Observed::StillThere);
                self.verdict.findings.push(Finding::new(orphan, &Evidence::new(manifest, None, past, &server), &[]));
            }
        }
        Ok(())
    }
}

/// The cluster before and after the upgrade, and fresh ones, as far as one object is concerned.
pub(super) struct Servers<'a> {
    pub trial: &'a Trial<'a>,
    pub clients: [&'a Client; 2],
    pub manifest: &'a Manifest,
}

/// Where a server gives no answer, a cause goes unnamed or an excuse unused. No finding is lost by it.
impl DryRuns for Servers<'_> {
    fn replace(&self, object: &Value) -> Result<Value, ApiError> {
        let (client, endpoint) = (self.clients[1], self.clients[1].endpoint(&self.manifest.id)?);
        let (mut object, live) = (endpoint.scoped(object), client.get(&endpoint.path)?.unwrap_or_default());
        object["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"].clone();
        client.replace(&endpoint.path, &[("dryRun", "All")], &object).map(|it| it.value())
    }

    fn create(&self, object: &Value) -> Option<Value> {
        let manifest = Manifest::new(object.clone(), self.manifest.node.clone());
        let all = self.trial.upgrade.earlier().filter(|it| super::PREREQUISITES.contains(&it.id.kind.as_str()));
        let needed = all.filter(|it| !it.id.is_crd() || it.defines(&manifest.id)).cloned().collect();
        let alone = Upgrade { history: vec![Move::Hold(Manifests::of(needed))], new: Manifests::of(vec![manifest]) };
        Trial::new(self.trial.judge, &alone).ok()?.into_stored().pop()
    }

    fn get(&self, id: &ObjectId) -> [Option<Value>; 2] {
        self.clients.map(|client| client.live(id).ok().flatten())
    }

    fn list(&self, api_version: &str, kind: &str) -> Vec<Value> {
        let Some(resource) = self.trial.judge.profile.resource(api_version, kind) else { return Vec::new() };
        self.clients.iter().flat_map(|client| client.all_of(resource, None)).flatten().collect()
    }
}
