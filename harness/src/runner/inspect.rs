//! Finding the object that a step names, and holding it against an assertion.

use fake_apiserver::internal::schema::{Profile, Type};
use serde_json::Value;

use super::play::Play;
use super::{Stop, expect};
use crate::assert::{Mismatch, diff, with_wishes_met};
use crate::input::ObjectId;
use crate::scenario::{Assertion, Target};

/// What an assertion looks at.
struct Subject {
    kind: String,
    object: Option<Value>,
    ty: Option<Type>,
}

impl Play<'_> {
    pub(super) fn assert(&self, assertions: &[Assertion]) -> Result<(), Stop> {
        let (mut mismatches, mut diffs) = (Vec::new(), String::new());
        for assertion in assertions {
            let Assertion { target, checks, .. } = assertion;
            let Subject { kind, object, ty } =
                if assertion.rendered { self.rendered(target)? } else { self.live(target)? };
            if let Some(ty) = &ty {
                checks.iter().try_for_each(|check| check.verify(&kind, ty))?;
            }
            let unmet = match (&object, assertion.gone) {
                (None, true) => Vec::new(),
                (None, false) => vec![Mismatch::new("it exists", "no such object")],
                (Some(_), true) => vec![Mismatch::new("gone", "it exists")],
                (Some(object), false) => {
                    checks.iter().flat_map(|check| check.mismatches(object, ty.as_ref())).collect()
                }
            };
            if let Some(object) = object.filter(|_| !unmet.is_empty()) {
                diffs += &self.explain(assertion, &object);
            }
            mismatches.extend(unmet.into_iter().map(|mismatch| mismatch.of(&target.object)));
        }
        if mismatches.is_empty() { Ok(()) } else { Err(Stop::Failed(mismatches, diffs)) }
    }

    /// The object as wanted against the object as found; or, if the wishes give no values, what the last step did to it.
    fn explain(&self, assertion: &Assertion, object: &Value) -> String {
        let name = &assertion.target.object;
        let wanted = with_wishes_met(object, &assertion.checks);
        if wanted != *object {
            return diff((&format!("{name}, wanted"), &wanted), (&format!("{name}, found"), object));
        }
        let mut written = self.last.objects.iter().filter(|_| !assertion.rendered);
        let same = written.find(|each| {
            each.after.as_ref().is_some_and(|after| after["metadata"]["uid"] == object["metadata"]["uid"])
        });
        same.filter(|each| each.before.is_some()).map(expect::change).unwrap_or_default()
    }

    /// The object on the server that a step means, whether or not it exists.
    pub(super) fn identify(&self, target: &Target) -> Result<ObjectId, Stop> {
        self.resolve(target)?.map(|(id, _)| id).ok_or_else(|| match self.is_defined(target) {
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
        let insists = |id: &ObjectId| id.kind == kind && id.name == name && id.namespace.as_deref() == Some("default");
        let namespace = match target.namespace.as_deref() {
            None | Some("default") => self.written().any(|object| insists(&object.id)).then(|| "default".to_owned()),
            Some(other) => Some(other.to_owned()),
        };
        Ok(Some((ObjectId { api_version: typed.resource.api_version(), kind, namespace, name }, typed.ty)))
    }

    fn live(&self, target: &Target) -> Result<Subject, Stop> {
        match self.resolve(target)? {
            Some((id, ty)) => Ok(Subject { object: self.stage.cluster.client.live(&id)?, kind: id.kind, ty: Some(ty) }),
            None if self.is_defined(target) => Ok(Subject { kind: target.object.kind.clone(), object: None, ty: None }),
            None => Err(self.unknown_kind(target)),
        }
    }

    fn rendered(&self, target: &Target) -> Result<Subject, Stop> {
        let client = &self.stage.cluster.client;
        let known = client.resource_named(&target.object)?.map(|typed| typed.resource);
        let in_namespace = |id: &ObjectId| {
            target.namespace.as_deref().is_none_or(|wanted| id.namespace.as_deref().unwrap_or("default") == wanted)
        };
        let names = |id: &ObjectId| target.object.names(id, client.profile.resources().iter().chain(&known));
        let found: Vec<_> =
            self.rendered.objects.iter().filter(|each| names(&each.id) && in_namespace(&each.id)).collect();
        let manifest = match found.as_slice() {
            [] => return Ok(Subject { kind: target.object.kind.clone(), object: None, ty: None }),
            [only] => only,
            many => {
                let mismatch = Mismatch::new("1 rendered object", format!("{} of them", many.len()));
                return Err(Stop::Failed(vec![mismatch.of(&target.object)], String::new()));
            }
        };
        let id = &manifest.id;
        let ty = client.type_of(&id.api_version, &id.kind)?.or_else(|| retired_type(id));
        Ok(Subject { kind: id.kind.clone(), object: Some(manifest.value.clone()), ty })
    }

    /// Whether one of the scenario's own CRDs defines the kind, so that it is no slip though the server lacks it now.
    fn is_defined(&self, target: &Target) -> bool {
        let word = target.object.kind.split('.').next().unwrap_or_default();
        self.written().filter(|manifest| manifest.id.is_crd()).any(|crd| {
            let names = &crd.value["spec"]["names"];
            let short = names["shortNames"].as_array().into_iter().flatten();
            let mut all = ["kind", "plural", "singular"].into_iter().map(|key| &names[key]).chain(short);
            all.any(|name| name.as_str().is_some_and(|name| name.eq_ignore_ascii_case(word)))
        })
    }

    fn unknown_kind(&self, target: &Target) -> Stop {
        let (kind, release) = (&target.object.kind, self.stage.cluster.client.profile.release());
        target
            .at
            .error(format_args!("Kubernetes {release} has no resource `{kind}`, and no CRD of the scenario defines it"))
            .into()
    }
}

/// The type of a built-in kind at a version that the server no longer has: from an older release, or else its heir's.
fn retired_type(id: &ObjectId) -> Option<Type> {
    let mut profiles = Profile::releases().into_iter().filter_map(|release| Profile::of(&release.to_string()).ok());
    profiles.find_map(|profile| profile.type_of(&id.api_version, &id.kind)).or_else(|| {
        let is_heir = |group: &str| group == id.group() || id.group() == "extensions";
        let heir = Profile::latest().resources().iter().find(|heir| heir.kind == id.kind && is_heir(&heir.group))?;
        Profile::latest().type_of(&heir.api_version(), &heir.kind)
    })
}
