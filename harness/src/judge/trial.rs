//! Playing one upgrade, gathering the evidence, and putting it through the three stages.

use std::collections::{BTreeSet, HashMap};

use reapply_model::schema::Type;
use serde_json::Value;

use super::destroyed::Holdings;
use super::differences::{self, Difference, Observed};
use super::evidence::{DryRuns, Evidence};
use super::excuses::{self, Excuse, Tally, excuse};
use super::history::{Identity, Past};
use super::install::{Created, Installed, create_plainly};
use super::refusal::{self, Refusal};
use super::{Finding, FindingKind, History, Judge, NoVerdict, Rejection, Upgrade, helm};
use crate::client::{ApiError, Client};
use crate::input::{Manifest, Manifests, ObjectId};
use crate::stage::{Act, Stage, Traces, Transition};
use crate::tool::Tool;

const NOT_REACHED: Excuse = excuse("not-reached", "The tool failed before it came to this object.");
const LEFT_ALONE: Excuse =
    excuse("left-alone", "It is a hook, or an annotation or a setting tells the tool not to keep it as written.");

/// An upgrade whose NEW the server accepts. Several tools can be tried on it.
pub(crate) struct Trial<'a> {
    judge: &'a Judge,
    upgrade: &'a Upgrade,
    /// One for each object of NEW.
    expected: HashMap<&'a ObjectId, Expected<'a>>,
}

struct Expected<'a> {
    manifest: &'a Manifest,
    created: Created,
    ty: Option<Type>,
    has_own_status: bool,
}

/// What came of one upgrade with one tool.
#[derive(Default)]
pub(crate) struct Verdict {
    /// In the order of NEW's objects, notes among them.
    pub findings: Vec<Finding>,
    pub excused: Tally,
    /// The objects that are not yet as NEW has them because the tool failed on another. They have not passed.
    pub unreached: BTreeSet<ObjectId>,
}

impl Verdict {
    /// Drops the findings of which `applies` holds, and counts them.
    pub fn excuse(&mut self, excuse: Excuse, applies: impl Fn(&Finding) -> bool) {
        for finding in self.findings.extract_if(.., |finding| applies(finding)) {
            self.excused.add(excuse, format_args!("{}  {}", finding.object, finding.path));
        }
    }
}

/// One tool's upgraded cluster, while it is judged.
struct Upgraded<'a> {
    trial: &'a Trial<'a>,
    tool: &'a dyn Tool,
    history: &'a History,
    client: &'a Client,
    /// A fresh install by the tool, made only once there is something for it to excuse.
    fresh: Option<Stage>,
    verdict: Verdict,
}

impl<'a> Trial<'a> {
    pub fn new(judge: &'a Judge, upgrade: &'a Upgrade) -> Result<Self, NoVerdict> {
        let stage = judge.stage();
        let client = &stage.cluster.client;
        create_plainly(client, &upgrade.prerequisites())?;
        let created = create_plainly(client, &upgrade.new)?;
        let built_in = |id: &ObjectId| client.profile.type_of(&id.api_version, &id.kind);
        let has_custom = upgrade.new.objects.iter().any(|manifest| built_in(&manifest.id).is_none());
        let custom = if has_custom { client.custom_resources()? } else { Vec::new() };
        let custom: HashMap<_, _> =
            custom.iter().map(|typed| ((typed.resource.api_version(), typed.resource.kind.clone()), typed)).collect();
        let expect = |(manifest @ Manifest { id, .. }, created): (&'a Manifest, Created)| {
            let typed = custom.get(&(id.api_version.clone(), id.kind.clone()));
            let has_own_status = typed.is_some_and(|typed| typed.resource.subresource("status").is_none());
            (id, Expected { manifest, created, ty: built_in(id).or(typed.map(|it| it.ty.clone())), has_own_status })
        };
        Ok(Self { judge, upgrade, expected: upgrade.new.objects.iter().zip(created).map(expect).collect() })
    }

    /// What a plain create makes of each object of NEW, in no order.
    pub fn into_stored(self) -> Vec<Value> {
        self.expected.into_values().map(|expected| expected.created.object).collect()
    }

    /// Has `tool` apply NEW, and then once more.
    pub fn upgrade(&self, Installed { mut stage, history }: Installed, tool: &dyn Tool) -> Result<Verdict, NoVerdict> {
        let client = &stage.cluster.client.fresh();
        let applies = self.upgrade.applies(None, tool, &self.upgrade.new);
        let holdings = Holdings::of(&history, client)?;
        if applies.len() == 1 {
            stage.inherited = history.all().filter_map(|(_, past)| Some(past.written.last()?.id.clone())).collect();
        }
        let mut play = || -> Result<Vec<Act>, NoVerdict> {
            applies.iter().map(|apply| Ok(stage.apply(tool, &apply.manifests, apply.release)?)).collect()
        };
        let (first, mut second) = (play()?, play()?);
        helm::align(&first, &mut second);
        let rendered = helm::as_rendered(self.upgrade, &first);
        let rendered = rendered.as_ref().map(|upgrade| Trial::new(self.judge, upgrade)).transpose()?;
        let (history, verdict) = (&*history, Verdict::default());
        let mut upgraded =
            Upgraded { trial: rendered.as_ref().unwrap_or(self), tool, history, client, fresh: None, verdict };
        for (act, again) in first.iter().zip(&second) {
            upgraded.step(&Traces::new(act, client), &Traces::new(again, client))?;
        }
        // A tool prunes only after an apply that succeeds.
        if !tool.can("prune") || first.iter().all(|act| act.outcome.error.is_none()) {
            upgraded.orphans(first.iter().flat_map(|act| &act.objects))?;
        }
        helm::review(&mut upgraded.verdict, [&first, &second], history, client);
        let is_left_alone = |id| first.iter().any(|act| act.outcome.left_alone.contains(&id));
        upgraded.verdict.excuse(LEFT_ALONE, |it| it.kind != FindingKind::Refused && is_left_alone(it.object.clone()));
        holdings.judge(&self.upgrade.new, client, &mut upgraded.verdict)?;
        Ok(upgraded.verdict)
    }

    /// The findings of an object of NEW that something else has applied. Nothing is written to its server.
    pub fn inspect(
        &self,
        object: &Transition,
        (history, client): (&History, &Client),
        tool: &dyn Tool,
    ) -> Result<Vec<Finding>, NoVerdict> {
        let client = &client.fresh();
        let mut upgraded = Upgraded { trial: self, tool, history, client, fresh: None, verdict: Verdict::default() };
        upgraded.object(object, |upgraded, evidence| upgraded.fields(evidence))?;
        Ok(upgraded.verdict.findings)
    }

    fn fresh_install(&self, tool: &dyn Tool) -> Result<Stage, NoVerdict> {
        let mut stage = self.judge.stage();
        create_plainly(&stage.cluster.client, &self.upgrade.prerequisites())?;
        let alone = Upgrade { history: Vec::new(), new: self.upgrade.new.clone() };
        for apply in alone.applies(None, tool, &alone.new) {
            stage.apply(tool, &apply.manifests, apply.release)?;
        }
        Ok(stage)
    }
}

impl Upgraded<'_> {
    fn step(&mut self, first: &Traces, second: &Traces) -> Result<(), NoVerdict> {
        let [mut refused, mut refused_again] = [first, second].map(refusal::refused);
        for (index, (object, repeat)) in first.act.objects.iter().zip(&second.act.objects).enumerate() {
            self.object(object, |upgraded, evidence| {
                let (start, id) = (upgraded.verdict.findings.len(), &object.id);
                let is_reached = object.moved() || first.reached(id);
                let last = match (refused.remove(&index), refused_again.remove(&index)) {
                    (Some(refusal), _) => {
                        let unknown = &upgraded.trial.expected[id].created.unknown_fields;
                        if !unknown.is_empty() {
                            let refusal = Refusal::in_words(&unknown.join(", "));
                            return Err(NoVerdict::Invalid(Rejection::of(evidence.manifest, &refusal)));
                        }
                        Some(Difference::refused(refusal))
                    }
                    (None, refusal) if is_reached => {
                        upgraded.fields(evidence)?;
                        let refusal = refusal.map(|it| Difference::refused(Refusal { is_second: true, ..it }));
                        refusal.or_else(|| differences::of_second_apply(evidence, repeat, second))
                    }
                    (None, _) => {
                        let standing =
                            excuses::sift_offline(differences::of(evidence), evidence, &mut Tally::default());
                        if standing.iter().any(|difference| !difference.kind.is_note()) {
                            upgraded.verdict.excused.add(NOT_REACHED, id);
                            upgraded.verdict.unreached.insert(id.clone());
                        }
                        differences::of_second_apply(evidence, repeat, second)
                    }
                };
                let findings = &mut upgraded.verdict.findings;
                findings.extend(last.map(|last| Finding::new(last, evidence, &findings[start..])));
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Has `judge` look at the evidence of an object, if it is one of NEW.
    fn object(
        &mut self,
        object: &Transition,
        judge: impl FnOnce(&mut Self, &Evidence) -> Result<(), NoVerdict>,
    ) -> Result<(), NoVerdict> {
        let (trial, client, none) = (self.trial, self.client, Past::default());
        let Some(Expected { manifest, created, ty, has_own_status }) = trial.expected.get(&object.id) else {
            return Ok(());
        };
        let past = self.history.of(&Identity::of(&manifest.id, client)).unwrap_or(&none);
        let server = Servers { trial, client, manifest };
        let evidence = Evidence {
            tool: self.tool.name(),
            has_own_status: *has_own_status,
            wanted: &created.object,
            before: object.before.as_ref(),
            found: object.after.as_ref(),
            ..Evidence::new(manifest, ty.as_ref(), past, &server)
        };
        judge(self, &evidence)
    }

    fn fields(&mut self, evidence: &Evidence) -> Result<(), NoVerdict> {
        let (Verdict { findings, excused, .. }, mut so_far) = (&mut self.verdict, Tally::default());
        if excuses::sift_offline(differences::of(evidence), evidence, &mut so_far).is_empty() {
            excused.merge(so_far);
            return Ok(());
        }
        let stage = match &mut self.fresh {
            Some(stage) => stage,
            none => none.insert(self.trial.fresh_install(self.tool)?),
        };
        let fresh = stage.cluster.client.live(&evidence.manifest.id)?;
        let evidence = &Evidence { fresh: fresh.as_ref(), ..evidence.clone() };
        let standing = excuses::sift(differences::of(evidence), evidence, excused);
        findings.extend(standing.into_iter().map(|difference| Finding::new(difference, evidence, &[])));
        Ok(())
    }

    fn orphans<'t>(&mut self, applied: impl Iterator<Item = &'t Transition>) -> Result<(), NoVerdict> {
        let (trial, client) = (self.trial, self.client);
        let kept: BTreeSet<_> = applied.map(|object| Identity::of(&object.id, client)).collect();
        let namespaces: BTreeSet<_> = trial.expected.keys().filter_map(|id| id.namespace.as_ref()).collect();
        for (_, past) in self.history.all().filter(|(identity, _)| !kept.contains(identity)) {
            let Some(manifest @ Manifest { id, .. }) = past.written.last() else { continue };
            let is_in_use = id.is_namespace() && namespaces.contains(&id.name);
            if !is_in_use && client.live(id)?.is_some_and(|live| live["metadata"]["deletionTimestamp"].is_null()) {
                let server = Servers { trial, client, manifest };
                let orphan = Difference::new(FindingKind::Orphan, Observed::StillThere);
                self.verdict.findings.push(Finding::new(orphan, &Evidence::new(manifest, None, past, &server), &[]));
            }
        }
        Ok(())
    }
}

/// The upgraded cluster and fresh ones, as far as one object is concerned.
struct Servers<'a> {
    trial: &'a Trial<'a>,
    client: &'a Client,
    manifest: &'a Manifest,
}

impl DryRuns for Servers<'_> {
    fn replace(&self, object: &Value) -> Result<Value, ApiError> {
        let endpoint = self.client.endpoint(&self.manifest.id)?;
        let (mut object, live) = (endpoint.scoped(object), self.client.get(&endpoint.path)?.unwrap_or_default());
        object["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"].clone();
        self.client.replace(&endpoint.path, &[("dryRun", "All")], &object)
    }

    fn create(&self, object: &Value) -> Option<Value> {
        let manifest = Manifest { id: ObjectId::of(object), value: object.clone(), ..self.manifest.clone() };
        let alone = Upgrade { history: self.trial.upgrade.history.clone(), new: Manifests::of(vec![manifest]) };
        Trial::new(self.trial.judge, &alone).ok()?.into_stored().pop()
    }
}
