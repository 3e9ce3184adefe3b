//! Finding the object that a step names, and holding it against an assertion.

use reapply_model::Edit;
use reapply_model::schema::{Profile, Type};
use reapply_model::value::Value;

use super::expect;
use super::play::Play;
use crate::assert::{Mismatch, diff, with_wishes_met};
use crate::client::ObjectName;
use crate::input::{Manifest, ObjectId};
use crate::scenario::{Assertion, LabelSelection, Target};
use crate::secrets;
use crate::stage::Stop;

/// What an assertion looks at.
pub(super) struct Asserted {
    kind: String,
    pub objects: Vec<Value>,
    ty: Option<Type>,
}

impl Asserted {
    fn none(target: &Target) -> Self {
        Self { kind: target.object.kind.clone(), objects: Vec::new(), ty: None }
    }
}

impl Play<'_> {
    pub(super) fn assert(&self, assertions: &[Assertion]) -> Result<(), Stop> {
        let (mut mismatches, mut diffs) = (Vec::new(), String::new());
        for assertion in assertions {
            let Assertion { target, checks, .. } = assertion;
            let Asserted { kind, objects, ty } = self.subject(assertion)?;
            if let Some(ty) = &ty {
                checks.iter().try_for_each(|check| check.verify(&kind, ty))?;
            }
            let earlier = mismatches.len();
            objects.iter().filter(|_| !target.at.is_built_in).for_each(secrets::note_object);
            mismatches.extend(miscount(assertion, &objects));
            // Replicas fail alike, so the first object that fails stands for the rest.
            for object in &objects {
                let mut unmet: Vec<_> = checks.iter().flat_map(|check| check.mismatches(object, ty.as_ref())).collect();
                if assertion.same_as_fresh {
                    unmet.extend(self.freshness.mismatches(&target.at, object, &self.stage.cluster.client)?);
                }
                if !unmet.is_empty() || assertion.gone {
                    let name = ObjectName { name: ObjectId::of(object).name, ..target.object.clone() };
                    diffs += &self.explain(assertion, &name, object);
                    mismatches.extend(unmet.into_iter().map(|mismatch| mismatch.of(&name)));
                    break;
                }
            }
            if mismatches.len() == earlier {
                self.refuse_vacuous(assertion, &kind, ty.as_ref())?;
            }
        }
        if mismatches.is_empty() { Ok(()) } else { Err(Stop::Failed(mismatches, diffs)) }
    }

    pub(super) fn subject(&self, Assertion { target, selection, rendered, .. }: &Assertion) -> Result<Asserted, Stop> {
        let mut subject = if *rendered { self.rendered(target)? } else { self.live(target)? };
        if let Some(LabelSelection { selector, .. }) = selection {
            subject.objects.retain(|object| selector.matches(&object["metadata"]["labels"]));
        }
        Ok(subject)
    }

    /// The object as wanted against the object as found; or, if the wishes give no values, what the last step did to it.
    fn explain(&self, assertion: &Assertion, name: &ObjectName, object: &Value) -> String {
        let wanted = with_wishes_met(object, &assertion.checks);
        if wanted != *object {
            return diff((&format!("{name}, wanted"), &wanted), (&format!("{name}, found"), object));
        }
        let mut written = self.last.objects.iter().filter(|_| !assertion.rendered);
        let same = written
            .find(|each| each.after.as_ref().is_some_and(|after| object["metadata"]["uid"] == after.marks().uid));
        same.filter(|each| each.before.is_some()).map(expect::change).unwrap_or_default()
    }

    /// The object on the server that a step means, whether or not it exists.
    pub(super) fn identify(&self, target: &Target) -> Result<ObjectId, Stop> {
        self.resolve(target)?.map(|(id, _)| id).ok_or_else(|| match self.definition_of(target).is_some() {
            true => {
                Stop::Failed(vec![Mismatch::new("its kind is served", "it is not").of(&target.object)], String::new())
            }
            false => self.unknown_kind(target),
        })
    }

    fn resolve(&self, target: &Target) -> Result<Option<(ObjectId, Type)>, Stop> {
        let Some(typed) = self.stage.cluster.client.resource_named(&target.object)? else { return Ok(None) };
        let (kind, name) = (typed.resource.kind.clone(), target.object.name.clone());
        // On a real server, a namespace of the scenario's own stands in for `default`, unless a manifest insists.
        let insists = |id: &ObjectId| {
            id.kind == kind && (name.is_empty() || id.name == name) && id.namespace.as_deref() == Some("default")
        };
        let namespace = match target.namespace.as_deref() {
            None | Some("default") => self.written().any(|object| insists(&object.id)).then(|| "default".to_owned()),
            Some(other) => Some(other.to_owned()),
        };
        Ok(Some((ObjectId { api_version: typed.resource.api_version(), kind, namespace, name }, typed.ty)))
    }

    fn live(&self, target: &Target) -> Result<Asserted, Stop> {
        let Some((id, ty)) = self.resolve(target)? else {
            return self.definition_of(target).map(|_| Asserted::none(target)).ok_or_else(|| self.unknown_kind(target));
        };
        let client = &self.stage.cluster.client;
        if !id.name.is_empty() {
            return Ok(Asserted { objects: Vec::from_iter(client.live(&id)?), kind: id.kind, ty: Some(ty) });
        }
        let objects = client.objects(&client.endpoint(&id)?.collection, &id.api_version, &id.kind)?;
        Ok(Asserted { objects, kind: id.kind, ty: Some(ty) })
    }

    fn rendered(&self, target: &Target) -> Result<Asserted, Stop> {
        let client = &self.stage.cluster.client;
        let known = client.resource_named(&target.object)?.map(|typed| typed.resource);
        let in_namespace = |id: &ObjectId| {
            target.namespace.as_deref().is_none_or(|wanted| id.namespace.as_deref().unwrap_or("default") == wanted)
        };
        let names = |id: &ObjectId| target.object.names(id, client.profile.resources().iter().chain(&known));
        let found: Vec<_> =
            self.rendered.objects.iter().filter(|each| names(&each.id) && in_namespace(&each.id)).collect();
        let manifest = match found.as_slice() {
            [] => return Ok(Asserted::none(target)),
            [only] => only,
            [first, ..] if target.object.name.is_empty() => first,
            many => {
                let mismatch = Mismatch::new("1 rendered object", format!("{} of them", many.len()));
                return Err(Stop::Failed(vec![mismatch.of(&target.object)], String::new()));
            }
        };
        let id = &manifest.id;
        let ty = client.type_of(&id.api_version, &id.kind)?.or_else(|| retired_type(id));
        Ok(Asserted { kind: id.kind.clone(), objects: found.iter().map(|it| it.value.clone()).collect(), ty })
    }

    /// The scenario's own CRD for the kind, which makes it no slip though the server lacks it now.
    pub(super) fn definition_of(&self, target: &Target) -> Option<&Manifest> {
        let word = target.object.kind.split('.').next().unwrap_or_default();
        self.written().filter(|manifest| manifest.id.is_crd()).find(|crd| {
            let spec = &crd.value["spec"];
            let versions = spec.list("versions").iter().map(|version| &version["name"]).chain([&spec["version"]]);
            let names =
                ["names.kind", "names.plural", "names.singular"].into_iter().filter_map(|path| spec.given(path));
            versions.filter_map(Value::as_str).any(|version| target.object.admits(spec.text("group"), version))
                && names.chain(spec.texts("names.shortNames")).any(|name| name.eq_ignore_ascii_case(word))
        })
    }

    pub(super) fn unknown_kind(&self, target: &Target) -> Stop {
        let (kind, release) = (&target.object.kind, self.stage.cluster.client.profile.release());
        target
            .at
            .error(format_args!("Kubernetes {release} has no resource `{kind}`, and no CRD of the scenario defines it"))
            .into()
    }
}

/// How the number of `objects` differs from what is wanted, if it does.
fn miscount(Assertion { target, selection, gone, .. }: &Assertion, objects: &[Value]) -> Option<Mismatch> {
    let Some(LabelSelection { text, total, .. }) = selection else {
        return match (objects.is_empty(), gone) {
            (true, false) => Some(Mismatch::new("it exists", "no such object").of(&target.object)),
            (false, true) => Some(Mismatch::new("gone", "it exists").of(&target.object)),
            _ => None,
        };
    };
    let wanted = match total.or(gone.then_some(0)) {
        Some(total) if total != objects.len() => total.to_string(),
        None if objects.is_empty() => "at least 1".to_owned(),
        _ => return None,
    };
    let names: Vec<_> = objects.iter().map(|object| ObjectId::of(object).name).collect();
    let found = if names.is_empty() { "none".to_owned() } else { format!("{}: {}", names.len(), names.join(", ")) };
    let subject = if text.is_empty() { target.object.to_string() } else { format!("{} with {text}", target.object) };
    Some(Mismatch::new(wanted, found).of(subject))
}

/// The type of a built-in kind at a version that the server no longer has: from an older release, or else its heir's.
fn retired_type(id: &ObjectId) -> Option<Type> {
    Profile::all().iter().find_map(|profile| profile.type_of(&id.api_version, &id.kind)).or_else(|| {
        let is_heir = |group: &str| group == id.group() || id.group() == "extensions";
        let heir = Profile::latest().resources().iter().find(|heir| heir.kind == id.kind && is_heir(&heir.group))?;
        Profile::latest().type_of(&heir.api_version(), &heir.kind)
    })
}
