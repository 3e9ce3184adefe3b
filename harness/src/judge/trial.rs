//! Playing one upgrade, and gathering the evidence.

use std::collections::BTreeSet;

use reapply_model::schema::{Type, TypedResource};
use serde_json::Value;

use super::compare::{Evidence, compare};
use super::doubts::Witness;
use super::history::{Identity, Past};
use super::install::Installed;
use super::{Cause, Finding, History, Judge, Kind, Rejection, Unfit, Upgrade, refusal, settle};
use crate::client::{ApiError, Client, PatchType};
use crate::input::{Manifest, Manifests, ObjectId};
use crate::stage::{Act, Stage, Transition};
use crate::tool::Tool;

/// An upgrade whose NEW the server accepts. Several tools can be tried on it.
pub(crate) struct Trial<'a> {
    judge: &'a Judge,
    upgrade: &'a Upgrade,
    /// One for each object of NEW.
    expected: Vec<Expected>,
}

struct Expected {
    plain: Plain,
    ty: Option<Type>,
    has_own_status: bool,
}

/// What a plain create made of a manifest.
pub(super) struct Plain {
    object: Value,
    /// The server's words about fields that it does not know.
    unknown: Vec<String>,
}

impl<'a> Trial<'a> {
    pub fn new(judge: &'a Judge, upgrade: &'a Upgrade) -> Result<Self, Unfit> {
        let stage = judge.stage();
        let client = &stage.cluster.client;
        create_plainly(client, &upgrade.prerequisites())?;
        let created = create_plainly(client, &upgrade.new)?;
        let built_in = |id: &ObjectId| client.profile.type_of(&id.api_version, &id.kind);
        let has_custom = upgrade.new.objects.iter().any(|manifest| built_in(&manifest.id).is_none());
        let custom = if has_custom { client.custom_resources()? } else { Vec::new() };
        let expect = |(Manifest { id, .. }, plain): (&Manifest, Plain)| {
            let is_it = |typed: &&TypedResource| {
                typed.resource.kind == id.kind && typed.resource.api_version() == id.api_version
            };
            let typed = custom.iter().find(is_it);
            let has_own_status = typed.is_some_and(|typed| typed.resource.subresource("status").is_none());
            Expected { plain, ty: built_in(id).or(typed.map(|typed| typed.ty.clone())), has_own_status }
        };
        Ok(Self { judge, upgrade, expected: upgrade.new.objects.iter().zip(created).map(expect).collect() })
    }

    /// What a plain create makes of each object of NEW.
    pub fn into_stored(self) -> Vec<Value> {
        self.expected.into_iter().map(|expected| expected.plain.object).collect()
    }

    /// Has `tool` apply NEW, and then once more.
    pub fn upgrade(&self, Installed { mut stage, history }: Installed, tool: &dyn Tool) -> Result<Vec<Finding>, Unfit> {
        let client = stage.cluster.client.fresh();
        let applies = self.upgrade.applies(None, tool, &self.upgrade.new);
        let mut play = || -> Result<Vec<Act>, Unfit> {
            applies.iter().map(|apply| Ok(stage.apply(tool, &apply.manifests, apply.release)?)).collect()
        };
        let (first, second) = (play()?, play()?);
        let mut findings = Vec::new();
        let mut fresh = None;
        for ((apply, act), again) in applies.iter().zip(&first).zip(&second) {
            let [refused, refused_again] = [act, again].map(|act| refusal::refused(&apply.manifests, act, &client));
            for ((manifest, object), repeat) in apply.manifests.objects.iter().zip(&act.objects).zip(&again.objects) {
                let Some(expected) = self.expected_of(&manifest.id) else { continue };
                let error = |all: &[(&Manifest, String)]| {
                    all.iter().find(|(each, _)| each.id == manifest.id).map(|(_, error)| error.clone())
                };
                if let Some(message) = error(&refused) {
                    if !expected.plain.unknown.is_empty() {
                        return Err(Unfit::Invalid(rejection(manifest, expected.plain.unknown.join(", "))));
                    }
                    findings.push(refusal::explained(manifest, message, &client));
                    continue;
                }
                // A tool that failed may have stopped short of this object.
                if act.outcome.error.is_none() || object.moved() {
                    findings.extend(self.differences(manifest, object, (&history, &client), tool, &mut fresh)?);
                }
                match error(&refused_again) {
                    Some(error) if act.outcome.error.is_none() || object.moved() => {
                        let message = format!("the first apply succeeds, and the second fails: {error}");
                        findings.push(Finding { message, ..refusal::explained(manifest, error, &client) });
                    }
                    _ if object.after.is_none() => {}
                    _ => {
                        let unsettled = settle::finding((manifest, repeat), again, expected.ty.as_ref(), &client);
                        findings.extend(unsettled.map(|finding| settle::blamed(finding, &findings)));
                    }
                }
            }
        }
        // A tool prunes only after an apply that succeeds.
        if !tool.can("prune") || first.iter().all(|act| act.outcome.error.is_none()) {
            findings.extend(self.orphans(&history, tool, &client)?);
        }
        Ok(findings)
    }

    /// The findings of an object of NEW that something else has applied. Nothing is written to its server.
    pub fn inspect(
        &self,
        object: &Transition,
        past: (&History, &Client),
        tool: &dyn Tool,
    ) -> Result<Vec<Finding>, Unfit> {
        let manifest = self.upgrade.new.objects.iter().rfind(|manifest| manifest.id == object.id);
        manifest.map_or(Ok(Vec::new()), |manifest| self.differences(manifest, object, past, tool, &mut None))
    }

    fn expected_of(&self, id: &ObjectId) -> Option<&Expected> {
        self.upgrade.new.objects.iter().zip(&self.expected).rfind(|(manifest, _)| manifest.id == *id).map(|(_, it)| it)
    }

    /// The fresh install is made only once there is something for it to excuse.
    fn differences(
        &self,
        manifest: &Manifest,
        object: &Transition,
        (history, client): (&History, &Client),
        tool: &dyn Tool,
        fresh: &mut Option<Stage>,
    ) -> Result<Vec<Finding>, Unfit> {
        let Some(expected) = self.expected_of(&manifest.id) else { return Ok(Vec::new()) };
        let none = Past::default();
        let evidence = Evidence {
            manifest,
            ty: expected.ty.as_ref(),
            has_own_status: expected.has_own_status,
            wanted: &expected.plain.object,
            before: object.before.as_ref(),
            found: object.after.as_ref(),
            fresh: None,
            past: history.of(&Identity::of(&manifest.id, client)).unwrap_or(&none),
        };
        if compare(&evidence).is_empty() {
            return Ok(Vec::new());
        }
        let stage = match fresh {
            Some(stage) => stage,
            None => fresh.insert(self.fresh_install(tool)?),
        };
        let fresh = stage.cluster.client.live(&manifest.id)?;
        let evidence = Evidence { fresh: fresh.as_ref(), ..evidence };
        let created = |object: &Value| self.created(Manifest { value: object.clone(), ..manifest.clone() });
        Ok(Witness { evidence: &evidence, client: &client.fresh(), created: &created }.hear(compare(&evidence)))
    }

    /// What a plain create makes of `manifest`, beside what the cluster had for it.
    fn created(&self, manifest: Manifest) -> Option<Value> {
        let manifest = Manifest { id: ObjectId::of(&manifest.value), ..manifest };
        let alone = Upgrade { history: self.upgrade.history.clone(), new: Manifests::of(vec![manifest]) };
        Trial::new(self.judge, &alone).ok()?.into_stored().pop()
    }

    fn fresh_install(&self, tool: &dyn Tool) -> Result<Stage, Unfit> {
        let mut stage = self.judge.stage();
        create_plainly(&stage.cluster.client, &self.upgrade.prerequisites())?;
        let alone = Upgrade { history: Vec::new(), new: self.upgrade.new.clone() };
        for apply in alone.applies(None, tool, &alone.new) {
            stage.apply(tool, &apply.manifests, apply.release)?;
        }
        Ok(stage)
    }

    fn orphans(&self, history: &History, tool: &dyn Tool, client: &Client) -> Result<Vec<Finding>, Unfit> {
        let applies = self.upgrade.applies(None, tool, &self.upgrade.new);
        let kept = applies.iter().flat_map(|apply| &apply.manifests.objects);
        let kept: BTreeSet<_> = kept.map(|manifest| Identity::of(&manifest.id, client)).collect();
        let mut orphans = Vec::new();
        for old in history.all().filter(|(id, _)| !kept.contains(id)).filter_map(|(_, past)| past.written.last()) {
            let is_in_use = old.id.is_namespace()
                && self.upgrade.new.objects.iter().any(|object| object.id.namespace.as_ref() == Some(&old.id.name));
            if !is_in_use && client.live(&old.id)?.is_some_and(|live| live["metadata"]["deletionTimestamp"].is_null()) {
                orphans.push(Finding::new(Kind::Orphan, Cause::NotPruned, old));
            }
        }
        Ok(orphans)
    }
}

pub(super) fn rejection(manifest: &Manifest, message: String) -> Box<Rejection> {
    let at = refusal::finding(manifest, message.clone()).at;
    Box::new(Rejection { object: manifest.id.clone(), at, message })
}

/// Has the server read each manifest, with no tool in between. An object that every server has is patched instead.
pub(super) fn create_plainly(client: &Client, manifests: &Manifests) -> Result<Vec<Plain>, Unfit> {
    let client = client.fresh();
    let create = |manifest: &Manifest| {
        let endpoint = client.endpoint(&manifest.id)?;
        let mut object = endpoint.scoped(&manifest.value);
        if let Some(metadata) = object["metadata"].as_object_mut() {
            metadata.retain(|key, _| !["resourceVersion", "uid", "managedFields"].contains(&key.as_str()));
        }
        let query = [("fieldManager", "kubectl-create"), ("fieldValidation", "Warn")];
        match client.create(&endpoint.collection, &query, &object) {
            Err(error) if error.code() == Some(409) => client.patch(&endpoint.path, &query, PatchType::Merge, &object),
            answer => answer,
        }
    };
    let is_first = |manifest: &Manifest| manifest.id.is_crd() || manifest.id.is_namespace();
    let mut order: Vec<_> = manifests.objects.iter().enumerate().collect();
    order.sort_by_key(|(_, manifest)| !is_first(manifest));
    let mut created = Vec::new();
    for (index, manifest) in order {
        let object = create(manifest).map_err(|error| match error {
            ApiError::Refused(status) => Unfit::Invalid(rejection(manifest, status.message.clone())),
            other => Unfit::Invalid(rejection(manifest, other.to_string())),
        })?;
        let mut unknown = client.take_warnings();
        unknown.retain(|warning| warning.starts_with("unknown field"));
        created.push((index, Plain { object, unknown }));
    }
    created.sort_by_key(|(index, _)| *index);
    Ok(created.into_iter().map(|(_, plain)| plain).collect())
}
