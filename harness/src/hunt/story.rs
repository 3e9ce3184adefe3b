//! The life of one object: how it is installed, edited and written to by others, up to the apply that is judged.

use fastrand::Rng;
use reapply_generator::{Edit, Generator};
use reapply_model::Edit as _;
use reapply_model::codec::yaml;
use reapply_model::merge::{merge_patch, strategic};
use reapply_model::schema::Type;
use reapply_model::value::{Value, json};

use super::subject::Subject;
use crate::client::{Patch, PatchType};
use crate::input::{InputError, Location, Manifests, ObjectId};
use crate::judge::{Move, Upgrade};

/// Each edit as often as it should come up. Where an object has no place for one, another is tried.
const EDITS: [Edit; 12] = [
    Edit::Drop,
    Edit::Drop,
    Edit::Add,
    Edit::Change,
    Edit::Reorder,
    Edit::Duplicate,
    Edit::Duplicate,
    Edit::Collide,
    Edit::SwitchUnion,
    Edit::SpellZero,
    Edit::SpellZero,
    Edit::SpellDefault,
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum WriteMode {
    Create,
    Apply,
    /// By the manager of this name.
    Patch(&'static str, PatchType),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Story {
    /// Each step before the last apply, with its manifest or patch.
    pub before: Vec<(WriteMode, Value)>,
    pub new: Value,
}

impl Story {
    pub(super) fn invent(subject: &Subject, rng: &mut Rng) -> Self {
        let Subject { resource, ty, .. } = subject;
        // Short manifests are quick, and are seldom spoilt by one fault of the generator.
        let mut generator = Generator::new(rng.u64(..)).with_density(0.02 + 0.2 * rng.f64());
        let generate = || generator.manifest(ty, &resource.api_version(), &resource.kind, "hunted");
        let mut versions = vec![subject.object.clone().unwrap_or_else(generate)];
        for at in 0..1 + usize::from(rng.u8(..4) == 0) {
            let mut next = versions[at].clone();
            for _ in 0..rng.usize(1..=3) {
                (0..EDITS.len()).find_map(|_| generator.edit(ty, &mut next, rng.choice(EDITS)?));
            }
            versions.push(next);
        }
        // Taking an edit back is an edit too, and the only way to drop a duplicate or a zero value.
        match rng.u8(..5) {
            0 | 1 => versions.reverse(),
            2 => versions.push(versions[0].clone()),
            _ => {}
        }
        let new = versions.pop().unwrap_or_default();
        let mut before: Vec<_> = versions.into_iter().map(|version| (WriteMode::Apply, version)).collect();
        if rng.u8(..4) == 0 {
            before[0].0 = WriteMode::Create;
        }
        if rng.u8(..4) == 0 {
            let after = rng.usize(..before.len());
            let write = foreign_write(ty, &before[after].1, &mut generator, rng);
            before.splice(after + 1..after + 1, write);
        }
        Self { before, new }
    }

    /// Each manifest and patch.
    pub(super) fn documents(&self) -> impl Iterator<Item = &Value> {
        self.before.iter().map(|(_, document)| document).chain([&self.new])
    }

    pub(super) fn documents_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.before.iter_mut().map(|(_, document)| document).chain([&mut self.new])
    }

    /// What a server must accept for the story to be fair: each manifest, and each later one with the other manager's
    /// write kept. No tool can keep a write that the manifest contradicts.
    pub(super) fn states(&self, ty: &Type) -> Vec<Value> {
        let (mut states, mut patches) = (Vec::new(), Vec::new());
        for (step, document) in self.before.iter().map(|(step, it)| (*step, it)).chain([(WriteMode::Apply, &self.new)])
        {
            if matches!(step, WriteMode::Patch(..)) {
                patches.push(document);
                continue;
            }
            states.push(document.clone());
            for patch in &patches {
                states.extend([patch, &additions(patch)].map(|patch| patched(ty, document.clone(), patch)));
            }
        }
        states
    }

    pub(super) fn upgrade(&self) -> Result<Upgrade, InputError> {
        let play = |(step, document): &(WriteMode, Value)| {
            Ok(match *step {
                WriteMode::Create => Move::Create(manifests(document)?),
                WriteMode::Apply => Move::Apply(manifests(document)?),
                WriteMode::Patch(manager, format) => {
                    let (body, manager) = (document.clone(), manager.to_owned());
                    Move::Write(
                        ObjectId::of(&self.new),
                        Patch { format, body, manager, subresource: None, force: true },
                    )
                }
            })
        };
        let history = self.before.iter().map(play).collect::<Result<_, InputError>>()?;
        Ok(Upgrade { history, new: manifests(&self.new)? })
    }
}

/// One object as the file that a tool gets.
pub(super) fn manifests(object: &Value) -> Result<Manifests, InputError> {
    Manifests::parse("manifest.yaml", yaml::to_string(object).as_bytes(), &Location::built_in("a generated manifest"))
}

/// A controller marks the object or adds to it, or a person changes it by hand.
fn foreign_write(ty: &Type, manifest: &Value, generator: &mut Generator, rng: &mut Rng) -> Option<(WriteMode, Value)> {
    let (manager, edit) = match rng.u8(..4) {
        0 => {
            let marks = rng.choice(["labels", "annotations"])?;
            let format = rng.choice([PatchType::Merge, PatchType::Apply])?;
            return Some((
                WriteMode::Patch("a-controller", format),
                json!({"metadata": {marks: {"example.net/seen": "a"}}}),
            ));
        }
        1 => ("kubectl-edit", Edit::Change),
        _ => ("a-controller", Edit::Add),
    };
    let mut edited = manifest.clone();
    generator.edit(ty, &mut edited, edit)?;
    if ty.go_name.is_empty() {
        // A merge patch replaces the owners whole, so nothing would show that they contradict the manifest's.
        let patch = merge_patch::two_way(manifest, &edited).ok();
        let patch = patch.filter(|patch| patch["metadata"].get("ownerReferences").is_none())?;
        return Some((WriteMode::Patch(manager, PatchType::Merge), patch));
    }
    let mut patch = strategic::two_way(ty, manifest, &edited).ok()?;
    patch.walk_mut(&mut drop_orders);
    Some((WriteMode::Patch(manager, PatchType::Strategic), patch))
}

/// These directives list an item's neighbours, which would keep the patch from shrinking with them.
fn drop_orders(part: &mut Value) {
    if let Value::Object(members) = part {
        members.retain(|key, _| !key.starts_with("$setElementOrder/") && key != "$retainKeys");
    }
}

/// A patch without the items that it deletes, which the manifest brings back.
fn additions(patch: &Value) -> Value {
    let mut patch = patch.clone();
    patch.walk_mut(&mut |part| part.keep("", |item| item["$patch"] != "delete"));
    patch
}

/// Null, which no server accepts, if the patch does not fit.
fn patched(ty: &Type, mut object: Value, patch: &Value) -> Value {
    if ty.go_name.is_empty() {
        merge_patch::apply(&mut object, patch.clone());
        return object;
    }
    strategic::apply(ty, object, patch.clone()).unwrap_or_default()
}
