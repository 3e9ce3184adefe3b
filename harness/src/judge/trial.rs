//! Playing one upgrade.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use reapply_model::schema::Type;
use reapply_model::value::Value;

use super::destroyed::Holdings;
use super::differences::Difference;
use super::evidence::Evidence;
use super::excuses::{Excuse, Tally, excuse};
use super::fresh::{self, Created, Types};
use super::history::{Identity, Past};
use super::install::Installed;
use super::refusal::Refusal;
use super::upgrade::Apply;
use super::upgraded::{Servers, Upgraded};
use super::{Cause, Finding, FindingKind, History, Judge, NoVerdict, Observed, Rejection, Upgrade, helm};
use crate::assert::Path;
use crate::client::{ApiError, Client, Seen};
use crate::input::{InputError, Manifest, Manifests, ObjectId};
use crate::stage::{Act, Stage, Traces, Transition};
use crate::tool::helm::Applied;
use crate::tool::{self, Tool};

const LEFT_ALONE: Excuse =
    excuse("left-alone", "It is a hook, or an annotation or a setting tells the tool not to keep it as written.");
const TRANSIENT: Excuse =
    excuse("transient", "A hook with a generated name, or a test Pod, is no part of the steady state.");
const STOPS_EARLY: Cause =
    Cause::stated("stops-early", "The tool fails before it comes to this object.", "Do as the tool's message says.");
/// How often a tool that stops at a refusal is run, each time without what was refused.
const ROUNDS: usize = 10;

/// An upgrade whose NEW the server has read. Several tools can be tried on it.
pub(crate) struct Trial<'a> {
    pub(super) judge: &'a Judge,
    pub(super) upgrade: &'a Upgrade,
    /// One for each object of NEW that the server takes.
    pub(super) expected: HashMap<&'a ObjectId, Expected<'a>>,
    /// Of the other objects.
    unfit: Vec<Finding>,
}

pub(super) struct Expected<'a> {
    pub manifest: &'a Manifest,
    /// What a plain create makes of it, if the server takes it.
    pub object: Option<Seen>,
    pub warnings: Vec<String>,
    pub unread: Option<&'a InputError>,
    pub ty: Option<Type>,
    pub has_own_status: bool,
}

/// What came of one upgrade with one tool.
#[derive(Default)]
pub(crate) struct Verdict {
    /// Notes are among them.
    pub findings: Vec<Finding>,
    pub excused: Tally,
    /// The objects that are not yet as NEW has them because the tool failed on another. They have not passed.
    pub unreached: BTreeSet<ObjectId>,
    /// The cluster after the upgrade.
    pub after: Option<fake_apiserver::Server>,
    /// Why the tool's last apply failed, if it did.
    failure: Option<String>,
    helm: Option<Arc<Applied>>,
}

impl Verdict {
    /// Drops the findings of which `applies` holds, and counts them.
    pub fn excuse(&mut self, excuse: Excuse, applies: impl Fn(&Finding) -> bool) {
        for finding in self.findings.extract_if(.., |finding| applies(finding)) {
            self.excused.add(excuse, format_args!("{}  {}", finding.object, finding.path));
        }
    }
}

impl<'a> Expected<'a> {
    pub fn evidence(&'a self, past: &'a Past, server: &'a Servers) -> Evidence<'a> {
        Evidence {
            release: server.trial.judge.profile.release(),
            unread: self.unread,
            warnings: &self.warnings,
            has_own_status: self.has_own_status,
            ..Evidence::new(self.manifest, self.ty.as_ref(), past, server)
        }
    }
}

impl<'a> Trial<'a> {
    pub fn new(judge: &'a Judge, upgrade: &'a Upgrade) -> Result<Self, NoVerdict> {
        let (stage, prerequisites) = (judge.stage(), upgrade.prerequisites());
        let (client, unread) = (&stage.cluster.client, upgrade.new.unread());
        // One that is refused is absent from OLD too, and is named there.
        fresh::create_each(client, &prerequisites, drop)?;
        let (created, types) = (fresh::create_each(client, &upgrade.new, |it| it)?, Types::of(client, &upgrade.new)?);
        let crds = [&judge.given, &prerequisites, &upgrade.new].into_iter().flat_map(|it| &it.objects);
        let crds: BTreeMap<_, _> = crds.filter_map(|crd| Some((crd.defined()?, crd))).collect();
        let mut trial = Self { judge, upgrade, expected: HashMap::new(), unfit: Vec::new() };
        for (manifest @ Manifest { id, node, .. }, Created { object, warnings }) in
            upgrade.new.objects.iter().zip(created)
        {
            let (ty, has_own_status) = types.get(id).map_or((None, false), |(ty, has)| (Some(ty), has));
            let unread = (!unread.is_empty()).then(|| unread.get(&format!("{} {id}", node.at)).copied()).flatten();
            let expected = Expected { manifest, object: None, warnings, unread, ty, has_own_status };
            let finding = match object {
                _ if judge.is_check && fresh::is_transient(manifest) => continue,
                _ if judge.is_check && id.name.is_empty() => fresh::nameless(manifest),
                Ok(object) => {
                    trial.expected.insert(id, Expected { object: Some(object), ..expected });
                    continue;
                }
                Err(error) if !judge.is_check => {
                    return Err(NoVerdict::Invalid(Rejection::of(manifest, &error.into())));
                }
                Err(ApiError::NoSuchKind { .. }) => {
                    let crd = crds.get(&[id.group(), &id.kind]);
                    let crd = crd.map(|crd| client.live(&crd.id).map(|live| (*crd, live.is_some()))).transpose()?;
                    fresh::unserved(manifest, crd, judge.profile)
                }
                Err(error) => {
                    let invalid =
                        Difference { kind: FindingKind::Invalid, ..Difference::refused(Refusal::from(error)) };
                    let server = Servers { trial: &trial, clients: [client; 2], manifest };
                    Finding::new(invalid, &expected.evidence(&Past::default(), &server), &[])
                }
            };
            trial.unfit.push(finding);
        }
        Ok(trial)
    }

    /// What a plain create makes of each object of NEW, in no order.
    pub fn into_stored(self) -> Vec<Value> {
        self.expected.into_values().filter_map(|expected| Some(expected.object?.value())).collect()
    }

    /// Has `tool` apply NEW. What the server takes from nobody is kept from it, and so, in later rounds, is what stopped
    /// it: one bad object must not hide the rest.
    pub fn upgrade(&self, installed: Installed, tool: &dyn Tool) -> Result<Verdict, NoVerdict> {
        let (before, history, all) = (installed.snapshot()?, installed.history.clone(), &self.upgrade.new);
        let unfit = all.objects.iter().filter(|it| !self.expected.contains_key(&it.id));
        let mut withheld: BTreeSet<_> = unfit.map(|it| it.id.clone()).collect();
        let mut verdict = self.play(installed, tool, &withholding(all, &withheld, &history, tool), true)?;
        for transient in all.objects.iter().filter(|it| self.judge.is_check && fresh::is_transient(it)) {
            verdict.excused.add(TRANSIENT, &transient.id);
        }
        let chart = verdict.helm.as_deref().filter(|_| tool.can("chart")).map(helm::unwrapped).transpose()?;
        let (tool, all) = chart.as_ref().map_or((tool, all), |(helm, all)| (helm as &dyn Tool, all));
        for _ in (1..ROUNDS).filter(|_| self.judge.is_check) {
            let is_refused = |it: &&Finding| matches!(it.kind, FindingKind::Refused | FindingKind::Invalid);
            let mut refused =
                verdict.findings.iter().filter(is_refused).map(|it| it.object.clone()).collect::<BTreeSet<_>>();
            refused.retain(|id| !withheld.contains(id) && all.objects.iter().any(|it| it.id == *id));
            if verdict.failure.is_none() || refused.is_empty() || verdict.unreached.is_empty() && !tool.can("prune") {
                break;
            }
            withheld.extend(refused);
            let again = self.play(before.restore(), tool, &withholding(all, &withheld, &history, tool), true)?;
            let told: BTreeSet<_> = verdict.findings.iter().map(|it| (it.object.clone(), it.kind)).collect();
            let is_of_pruning = |it: &Finding| matches!(it.kind, FindingKind::Destroyed | FindingKind::Orphan);
            let is_news = |it: &Finding| {
                !told.contains(&(it.object.clone(), it.kind))
                    && (verdict.unreached.contains(&it.object) || is_of_pruning(it))
            };
            let news: Vec<_> = again.findings.into_iter().filter(is_news).collect();
            verdict.findings.extend(news);
            verdict.unreached.retain(|id| again.unreached.contains(id));
            (verdict.after, verdict.failure) = (again.after, again.failure);
        }
        // The tool may have failed on an object that is not judged. That must not pass for want of a finding.
        if let (Some(failure), Some(expected)) =
            (&verdict.failure, verdict.unreached.iter().find_map(|id| self.expected.get(id)))
            && !verdict.findings.iter().any(|it| matches!(it.kind, FindingKind::Refused | FindingKind::Invalid))
        {
            let (place, words) = ((expected.manifest, Path::default()), ["the upgrade succeeds", failure]);
            verdict.findings.push(Finding::stated(FindingKind::Refused, &STOPS_EARLY, place, words));
        }
        Ok(verdict)
    }

    /// Has `tool` apply some objects of NEW, and judges those alone.
    pub fn apply_part(&self, installed: Installed, tool: &dyn Tool, part: &Manifests) -> Result<Verdict, NoVerdict> {
        self.play(installed, tool, &part.without(|it| !self.expected.contains_key(&it.id)), false)
    }

    /// Applies `new` twice, and a third time if the second did anything.
    fn play(
        &self,
        installed: Installed,
        tool: &dyn Tool,
        new: &Manifests,
        is_whole: bool,
    ) -> Result<Verdict, NoVerdict> {
        let earlier = installed.snapshot()?.restore().stage;
        let Installed { mut stage, history, .. } = installed;
        let (client, history) = (&stage.cluster.client.fresh(), &*history);
        let applies = self.applies(tool, new);
        let holdings = is_whole.then(|| Holdings::of(history, client)).transpose()?;
        if applies.len() == 1 && is_whole {
            stage.inherited = history.all().filter_map(|(_, past)| Some(past.written.last()?.id.clone())).collect();
        }
        let mut play = |applies: &[Apply]| -> Result<Vec<Act>, NoVerdict> {
            applies.iter().map(|apply| Ok(stage.apply(tool, &apply.manifests, apply.release)?)).collect()
        };
        let (first, mut second) = (play(&applies)?, play(&applies)?);
        helm::align(&first, &mut second);
        let [once, twice] =
            [&first, &second].map(|acts| acts.iter().map(|act| Traces::new(act, client)).collect::<Vec<_>>());
        let restless = twice.iter().flat_map(|traces| {
            traces.act.objects.iter().filter(|it| it.moved() || traces.claims_change(&it.id)).map(|it| &it.id)
        });
        let restless: BTreeSet<_> = restless.collect();
        let third = match applies.as_slice() {
            _ if restless.is_empty() => Vec::new(),
            // These take each object by itself.
            [_] if !tool.can("prune") && tool::built_in().iter().any(|it| it.name() == tool.name()) => {
                let objects = new.objects.iter().filter(|it| restless.contains(&it.id)).cloned().collect();
                play(&[Apply::whole(None, &Manifests::of(objects).beside(new))])?
            }
            applies => play(applies)?,
        };

        let rendered = helm::as_rendered(self.upgrade, &first);
        let rendered = rendered.as_ref().map(|upgrade| Trial::new(self.judge, upgrade)).transpose()?;
        let trial = rendered.as_ref().unwrap_or(self);
        let mut upgraded = Upgraded::new(trial, (tool, new), history, [&earlier.cluster.client, client]);
        // What Helm was not given is not among what it rendered.
        let is_new = |it: &&Finding| self.unfit.iter().all(|known| known.object != it.object);
        upgraded.verdict.findings = self.unfit.iter().chain(trial.unfit.iter().filter(is_new)).cloned().collect();
        for (index, (once, twice)) in once.iter().zip(&twice).enumerate() {
            upgraded.step([once, twice], third.get(index).map(|act| Traces::new(act, client)).as_ref())?;
        }
        let failure = second.iter().find_map(|act| act.outcome.error.clone());
        // A tool prunes only after an apply that succeeds.
        if is_whole && (!tool.can("prune") || failure.is_none() || new.objects.is_empty()) {
            upgraded.orphans(self.upgrade.new.objects.iter().chain(&trial.upgrade.new.objects))?;
        }
        let mut verdict = upgraded.verdict;
        let is_left_alone = |id| first.iter().any(|act| act.outcome.left_alone.contains(&id));
        verdict
            .excuse(LEFT_ALONE, |it| !matches!(it.observed, Observed::Refusal(_)) && is_left_alone(it.object.clone()));
        holdings.iter().try_for_each(|holdings| {
            holdings.judge(&self.upgrade.new, [&earlier.cluster.client, client], &mut verdict)
        })?;
        helm::review(&mut verdict, [&first, &second], history, client);
        let helm = first.first().and_then(|act| act.outcome.helm.clone());
        Ok(Verdict { after: stage.cluster.server().map(fake_apiserver::Server::fork), failure, helm, ..verdict })
    }

    fn applies<'m>(&self, tool: &dyn Tool, new: &'m Manifests) -> Vec<Apply<'m>> {
        if self.judge.is_check { vec![Apply::whole(None, new)] } else { self.upgrade.applies(None, tool, new) }
    }

    /// The findings of an object of NEW that something else has applied. Nothing is written to its server.
    pub fn inspect(
        &self,
        object: &Transition,
        (history, client): (&History, &Client),
        tool: &dyn Tool,
    ) -> Result<Vec<Finding>, NoVerdict> {
        let client = &client.fresh();
        let mut upgraded = Upgraded::new(self, (tool, &self.upgrade.new), history, [client; 2]);
        upgraded.object([object; 2], |upgraded, evidence| upgraded.fields(evidence))?;
        Ok(upgraded.verdict.findings)
    }

    pub(super) fn fresh_install(&self, tool: &dyn Tool, new: &Manifests) -> Result<Stage, NoVerdict> {
        let mut stage = self.judge.stage();
        fresh::create_each(&stage.cluster.client, &self.upgrade.prerequisites(), drop)?;
        let alone = (!self.judge.is_check).then(|| Upgrade { history: Vec::new(), new: new.clone() });
        let applies = alone.as_ref().map_or(vec![Apply::whole(None, new)], |it| it.applies(None, tool, &it.new));
        for Apply { manifests, release, .. } in applies {
            if stage.apply(tool, &manifests, release)?.outcome.error.is_some() {
                stage.apply(tool, &manifests, release)?;
            }
        }
        Ok(stage)
    }
}

/// `new` without some objects. A tool that prunes gets those as they were, so that it leaves them be.
fn withholding<'m>(
    new: &'m Manifests,
    withheld: &BTreeSet<ObjectId>,
    history: &History,
    tool: &dyn Tool,
) -> Cow<'m, Manifests> {
    if withheld.is_empty() {
        return Cow::Borrowed(new);
    }
    let as_it_was = |id: &ObjectId| {
        let mut old = history.of(&Identity::of_placed(id)).filter(|_| tool.can("prune"))?.written.last()?.clone();
        // What is read from a dump's managedFields does not say which object it is.
        old.id.write_into(&mut old.value);
        Some(old)
    };
    let mut rest = new.without(|it| withheld.contains(&it.id));
    rest.extend(Manifests::of(withheld.iter().filter_map(as_it_was).collect()));
    Cow::Owned(rest)
}
