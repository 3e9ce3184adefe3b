//! What a hunt makes its cases from: kinds, and the user's own objects.

use std::sync::Arc;

use fastrand::Rng;
use reapply_generator::{Generator, KINDS};
use reapply_model::crd::Definition;
use reapply_model::merge::{Element, FieldSet, fields_of};
use reapply_model::schema::{Feature, Profile, Resource, Type, TypedResource};
use reapply_model::value::Value;

use super::story::{Story, manifests};
use crate::Error;
use crate::client::ObjectName;
use crate::input::{Manifest, Manifests, as_manifest};
use crate::judge::{Excuse, Judge, KEPT_BY_SERVER, NoVerdict, Trial, Upgrade, Verdict, excuse};
use crate::tool::Tool;

/// How many more cases a kind gets than the others: those with the most fields that an upgrade may change.
const WEIGHTS: [(&str, usize); 5] =
    [("Deployment", 16), ("Service", 10), ("StatefulSet", 6), ("DaemonSet", 4), ("CronJob", 4)];
/// How many CRDs are generated. Each defines the kind `Widget` in its own way.
const WIDGETS: u64 = 8;
/// Without its class, a Pod is refused.
const CLASSES: [&str; 2] = ["PriorityClass", "RuntimeClass"];
const UNAVOIDABLE: Excuse = excuse("unavoidable", "No tool could have done better, short of deleting the object.");
const REKEYED: Excuse = excuse("rekeyed", "The server stores an item under another key, where no tool finds it again.");

pub(super) struct Subject {
    pub resource: Resource,
    pub ty: Type,
    /// The user's own object. Without one, each case generates its own.
    pub object: Option<Value>,
    /// Its servers hold what the object needs.
    pub judge: Arc<Judge>,
    weight: usize,
}

/// At least one subject.
pub(crate) struct Subjects(Vec<Subject>);

impl Subject {
    fn new(TypedResource { resource, ty }: TypedResource, judge: &Arc<Judge>) -> Self {
        let weight = WEIGHTS.iter().find(|(kind, _)| *kind == resource.kind).map_or(1, |(_, weight)| *weight);
        Self { resource, ty, object: None, judge: judge.clone(), weight }
    }

    /// The findings that are the tool's doing: no notes, and no refusal to change an immutable field.
    pub fn verdict(&self, story: &Story, tool: &dyn Tool) -> Result<Verdict, NoVerdict> {
        let mut verdict = self.judge.judge(&story.upgrade()?, tool)?;
        // What follows from a field that the server keeps is not the tool's doing either.
        let is_kept = verdict.findings.iter().any(|finding| *finding.cause == KEPT_BY_SERVER);
        verdict.findings.retain(|finding| !finding.kind.is_note());
        verdict.excuse(UNAVOIDABLE, |finding| is_kept || finding.cause.is_unavoidable());
        if !verdict.findings.is_empty() {
            self.vet(story)?;
            let is_rekeyed = self.stores_other_keys(story);
            verdict.excuse(REKEYED, |_| is_rekeyed);
        }
        Ok(verdict)
    }

    /// Whether the server stores an item of a custom resource under another key than its manifest's, as it does when the
    /// storage version lacks a key. No tool can find that item again.
    fn stores_other_keys(&self, story: &Story) -> bool {
        fn misses_item(written: &FieldSet, stored: &FieldSet) -> bool {
            let is_missed = |(element, below): &(Element, FieldSet)| match stored.under(element) {
                Some(stored) => misses_item(below, stored),
                None => matches!(element, Element::Key(_)),
            };
            written.children().iter().any(is_missed)
        }
        let is_rekeyed = |state: &Value| {
            let stored = manifests(state).ok().and_then(|new| self.accepts(new).ok()).unwrap_or_default();
            stored.iter().any(|stored| misses_item(&fields_of(&self.ty, state), &fields_of(&self.ty, stored)))
        };
        self.ty.go_name.is_empty() && story.states(&self.ty).iter().any(is_rekeyed)
    }

    /// The same subject, of another CRD for its kind.
    pub fn redefined(&self, crd: &Value) -> Option<Self> {
        let mut all = defined_by(self.judge.profile, manifests(crd).ok()?).ok()?.into_iter();
        all.find(|other| other.resource.version == self.resource.version)
    }

    /// Whether the server accepts each of the story's manifests fresh.
    pub fn vet(&self, story: &Story) -> Result<(), NoVerdict> {
        story.states(&self.ty).iter().try_for_each(|state| self.accepts(manifests(state)?).map(drop))
    }

    fn accepts(&self, new: Manifests) -> Result<Vec<Value>, NoVerdict> {
        Trial::new(&self.judge, &Upgrade { history: Vec::new(), new }).map(Trial::into_stored)
    }
}

impl Subjects {
    /// The named kinds, or else a mix of built-in kinds and generated custom ones.
    pub fn generated(profile: &'static Profile, kinds: &[String], seed: u64) -> Result<Self, Error> {
        let judge = judge(profile, Manifests::default())?;
        let mut subjects = Vec::new();
        // A saved scenario may be replayed on a real server, where a webhook would stand in everyone's way.
        let usual = KINDS.iter().filter(|kind| !kind.ends_with("WebhookConfiguration")).map(|kind| name(kind));
        if kinds.is_empty() {
            subjects.extend(usual.filter_map(|kind| built_in(&kind, profile)).map(|it| Subject::new(it, &judge)));
        }
        let widgets = if profile.release().has(Feature::CrdV1) { widgets(profile, seed)? } else { Vec::new() };
        let is_widget = |kind: &String| widgets.iter().any(|widget| name(kind).is_of(&widget.resource));
        for kind in kinds.iter().filter(|kind| !is_widget(kind)) {
            let typed = built_in(&name(kind), profile).ok_or_else(|| {
                let release = profile.release();
                Error::Usage(format!("Kubernetes {release} has no kind `{kind}` to apply; give a CRD with --from"))
            })?;
            subjects.push(Subject { weight: 1, ..Subject::new(typed, &judge) });
        }
        if kinds.is_empty() || kinds.iter().any(is_widget) {
            subjects.extend(widgets);
        }
        Ok(Self(subjects))
    }

    /// Each of the user's objects, and generated objects of each CRD that has none. `kinds` narrows them.
    pub fn from(profile: &'static Profile, kinds: &[String], own: &Manifests) -> Result<Self, Error> {
        let classes = own.objects.iter().filter(|object| CLASSES.contains(&object.id.kind.as_str()));
        let (bare, with_classes) = (judge(profile, Manifests::default())?, judge(profile, cleaned(classes))?);
        let mut custom = Vec::new();
        for crd in own.objects.iter().filter(|object| object.id.is_crd()) {
            custom.extend(defined_by(profile, cleaned([crd]))?);
        }
        let mut subjects = Vec::new();
        for manifest @ Manifest { id, node, .. } in &own.objects {
            let is_it = |resource: &Resource| resource.is(&id.api_version, &id.kind);
            let built_in =
                profile.resource(&id.api_version, &id.kind).cloned().zip(profile.type_of(&id.api_version, &id.kind));
            let (resource, ty, judge) = match (built_in, custom.iter().find(|subject| is_it(&subject.resource))) {
                (Some((resource, ty)), _) => (resource, ty, if id.kind == "Pod" { &with_classes } else { &bare }),
                (_, Some(defined)) => (defined.resource.clone(), defined.ty.clone(), &defined.judge),
                _ => {
                    let (kind, api_version, release) = (&id.kind, &id.api_version, profile.release());
                    let cause =
                        format!("Kubernetes {release} has no {kind} in {api_version}; give its CRD with --from");
                    return Err(node.error(cause).into());
                }
            };
            if id.name.is_empty() {
                return Err(node.error("an object needs a name to be applied; generateName is not one").into());
            }
            let clean = cleaned([manifest]);
            let object = clean.objects.first().map(|clean| Value::clone(&clean.value));
            let subject = Subject { resource, ty, object, judge: judge.clone(), weight: 1 };
            subject.accepts(clean)?;
            subjects.push(subject);
        }
        custom.retain(|defined| subjects.iter().all(|own| own.resource.kind != defined.resource.kind));
        subjects.extend(custom);
        if let Some(kind) = kinds.iter().find(|kind| subjects.iter().all(|it| !name(kind).is_of(&it.resource))) {
            return Err(Error::Usage(format!("--from has no object of the kind `{kind}`")));
        }
        subjects.retain(|subject| kinds.is_empty() || kinds.iter().any(|kind| name(kind).is_of(&subject.resource)));
        if subjects.is_empty() {
            return Err(Error::Usage("--from has no objects".to_owned()));
        }
        Ok(Self(subjects))
    }

    pub(super) fn pick(&self, rng: &mut Rng) -> &Subject {
        let mut left = rng.usize(..self.0.iter().map(|subject| subject.weight).sum::<usize>());
        let is_it = |subject: &&Subject| left.checked_sub(subject.weight).map(|rest| left = rest).is_none();
        self.0.iter().find(is_it).unwrap_or(&self.0[0])
    }
}

fn name(kind: &str) -> ObjectName {
    ObjectName { kind: kind.to_lowercase(), name: String::new() }
}

fn built_in(kind: &ObjectName, profile: &'static Profile) -> Option<TypedResource> {
    kind.built_in(profile).filter(|typed| typed.resource.can("create") && typed.resource.can("patch"))
}

fn judge(profile: &'static Profile, given: Manifests) -> Result<Arc<Judge>, Error> {
    Judge::new(profile, &[], given).map(Arc::new).map_err(Error::from)
}

fn widgets(profile: &'static Profile, seed: u64) -> Result<Vec<Subject>, Error> {
    let (mut rng, mut subjects) = (Rng::with_seed(seed), Vec::new());
    for _ in 0..WIDGETS {
        let crd = Generator::new(rng.u64(..)).definition("example.com", profile.release());
        // The generator does not promise that the server takes every definition.
        subjects.extend(defined_by(profile, manifests(&crd)?).unwrap_or_default().into_iter().take(1));
    }
    Ok(subjects)
}

/// A subject for each served version of one CRD.
fn defined_by(profile: &'static Profile, crd: Manifests) -> Result<Vec<Subject>, Error> {
    let versions = crd.objects.iter().flat_map(|crd| Definition::compile(&crd.value, profile).versions);
    let served: Vec<_> = versions.filter(|version| version.served).collect();
    let judge = judge(profile, crd)?;
    Ok(served.iter().map(|version| Subject { weight: 1, ..Subject::new(version.typed.clone(), &judge) }).collect())
}

/// Objects without what an export carries.
fn cleaned<'a>(objects: impl IntoIterator<Item = &'a Manifest>) -> Manifests {
    let clean = |manifest: &Manifest| {
        let mut manifest = manifest.clone();
        as_manifest(&mut manifest.value);
        manifest
    };
    Manifests::of(objects.into_iter().map(clean).collect())
}
