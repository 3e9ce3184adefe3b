//! The requests that bring one object to its manifest.

use std::time::Duration;

use reapply_model::Edit;
use reapply_model::codec::typed;
use reapply_model::merge::{FieldSet, Managers};
use reapply_model::schema::{Feature, Type};
use reapply_model::value::{Value, json};

use super::intent;
use super::kind::Kind;
use super::merge::{Leeway, Merged, merge};
use super::ownership::{Applier, Ownership, claimed_by};
use super::shapes::{has_empty_struct, has_repeats, has_untrackable_set};
use crate::client::{ApiError, Client, Endpoint, PatchType, Query};
use crate::tool::kubectl::{Refusal, with_last_applied};
use crate::tool::{Claim, LAST_APPLIED};

const DRY_RUN: Query = &[("dryRun", "All")];
const ATTEMPTS: u32 = 5;
/// How many of other managers' fields are tried, one at a time, as the reason for a refusal.
const SUSPECTS: usize = 16;

pub(super) struct Written {
    /// The object as it now is.
    pub live: Value,
    pub claim: Claim,
    /// Where the manifest or another manager did not get its way.
    pub warnings: Vec<String>,
}

/// Makes the object at `endpoint` hold `wanted`.
pub(super) fn write(
    client: &Client,
    endpoint: &Endpoint,
    kind: &Kind,
    applier: &Applier,
    mut wanted: Value,
    is_autoscaled: bool,
) -> Result<Written, Refusal> {
    let (release, ty) = (client.profile.release(), &kind.ty);
    if release.lacks(Feature::ServerSideFieldValidation) {
        refuse_unknown_fields(ty, &wanted)?;
    }
    let repeats = has_repeats(ty, &wanted);
    // Old servers forget every owner of an object that repeats a key.
    let is_tracked = release.has(if repeats { Feature::DuplicateKeysTolerated } else { Feature::ManagedFields })
        && !has_untrackable_set(ty, &wanted);
    if !is_tracked {
        wanted = with_last_applied(&wanted);
    } else if claimed_by(ty, &wanted).is_empty() {
        // The server tracks no writer of an object that has no owner. An empty map makes one, and is not stored.
        wanted["metadata"]["annotations"] = json!({});
    }
    let fields = claimed_by(ty, &wanted);
    // On old servers, a second apply of an empty struct removes it.
    let can_apply =
        is_tracked && !repeats && (release.has(Feature::ApplyKeepsEmptyStructs) || !has_empty_struct(ty, &wanted));
    let query = &[("fieldManager", applier.manager.as_str()), ("fieldValidation", "Strict")];
    let mut write = Write {
        client,
        endpoint,
        kind,
        applier,
        query,
        ty,
        manifest: &wanted,
        is_autoscaled,
        wanted: wanted.clone(),
        fields,
        is_tracked,
        can_apply,
        claim: None,
        warnings: Vec::new(),
    };
    let live = retrying(client, || write.attempt())?;
    Ok(Written { live, claim: write.claim.unwrap_or(Claim::Unchanged), warnings: write.warnings })
}

/// Tries again after losing a race with a write or a deletion, or after a passing fault of the server.
pub(super) fn retrying<T>(client: &Client, mut attempt: impl FnMut() -> Result<T, Refusal>) -> Result<T, Refusal> {
    for tried in 1..ATTEMPTS {
        match attempt() {
            Err(Refusal::Server(error)) if matches!(error.code(), Some(404 | 409 | 429 | 500 | 503 | 504)) => {
                client.wait(Duration::from_millis(10 << tried));
            }
            result => return result,
        }
    }
    attempt()
}

/// Servers without `fieldValidation` drop them in silence.
fn refuse_unknown_fields(ty: &Type, wanted: &Value) -> Result<(), Refusal> {
    match typed::from_value(ty, wanted.clone()) {
        Ok(decoded) if !ty.go_name.is_empty() && !decoded.strict.is_empty() => {
            Err(Refusal::Client(decoded.strict.join(", ")))
        }
        _ => Ok(()),
    }
}

struct Write<'a> {
    client: &'a Client,
    endpoint: &'a Endpoint,
    kind: &'a Kind,
    applier: &'a Applier<'a>,
    query: Query<'a>,
    ty: &'a Type,
    manifest: &'a Value,
    /// Whether the release has an autoscaler for the object.
    is_autoscaled: bool,
    /// What this attempt makes of the manifest.
    wanted: Value,
    /// What the tool will own.
    fields: FieldSet,
    /// Whether managedFields can record that.
    is_tracked: bool,
    /// Whether server-side apply takes the manifest.
    can_apply: bool,
    /// What has been done so far, over all attempts.
    claim: Option<Claim>,
    warnings: Vec<String>,
}

impl Write<'_> {
    fn attempt(&mut self) -> Result<Value, Refusal> {
        let Some(live) = self.client.get(&self.endpoint.path)? else {
            self.want(self.manifest.clone());
            return self.create();
        };
        let mut ownership = Ownership::of(self.kind, self.applier, &live);
        let intent = intent::read(self.ty, self.manifest, &live, &ownership, self.is_autoscaled);
        self.warnings = intent.warnings;
        self.want(intent.wanted);
        // A server that tracks owners has none for an object that was made empty, and all in it is then others' work.
        let is_forgotten = self.client.profile.release().lacks(Feature::DuplicateKeysTolerated)
            && has_repeats(self.ty, &live)
            || has_untrackable_set(self.ty, &live);
        let was_empty = self.is_tracked
            && !is_forgotten
            && !live.has("metadata.managedFields")
            && live.annotation(LAST_APPLIED).is_none();
        if was_empty {
            ownership.credit_unknown(self.ty, &live, &self.fields);
        }
        let leeway = Leeway { sweep: ownership.is_vague && !was_empty, overruled: None };
        let merged = merge(self.ty, &live, &self.wanted, &ownership, leeway);
        if !merged.conflicts.is_empty() {
            return Err(Refusal::Client(merged.conflicts.join("; ")));
        }
        let is_ours = ownership.applied.as_ref() == Some(&self.fields);
        if merged.object == live && (is_ours || !self.is_tracked) {
            return Ok(live);
        }
        // With no record of whose field is whose, any change could be to theirs.
        if let Some(rival) = self.applier.rivals(&live).first().filter(|_| !self.is_tracked) {
            return Err(Refusal::Client(format!("conflict with {rival:?}")));
        }
        let only_grows = ownership.applied.as_ref().is_some_and(|applied| applied.is_subset(&self.fields));
        let first = if self.can_apply && merged.is_plain && only_grows {
            self.apply_if_needed(&live)
        } else {
            self.update(&live, merged.object.clone(), &ownership)
        };
        match first {
            Err(refusal) if refusal.code() == Some(422) => match self.acceptable(&live, &merged, &ownership)? {
                Some(object) => Ok(self.update(&live, object, &ownership)?),
                None => Err(refusal.into()),
            },
            result => Ok(result?),
        }
    }

    fn want(&mut self, wanted: Value) {
        if wanted != self.wanted {
            self.fields = claimed_by(self.ty, &wanted);
            self.wanted = wanted;
        }
    }

    /// What the server takes in place of `refused`. A default that suited the old manifest may not suit the new one, and
    /// the manifest may contradict what someone added.
    fn acceptable(&mut self, live: &Value, refused: &Merged, ownership: &Ownership) -> Result<Option<Value>, ApiError> {
        let suspects = refused.kept.iter().take(SUSPECTS).map(|path| Some(path.as_slice()));
        let leeways = [None].into_iter().chain(suspects).flat_map(|it| [false, true].map(|sweep| (sweep, it)));
        let mut tried = vec![refused.object.clone()];
        for (sweep, overruled) in leeways {
            let object = merge(self.ty, live, &self.wanted, ownership, Leeway { sweep, overruled }).object;
            if tried.contains(&object) {
                continue;
            }
            match self.client.replace(&self.endpoint.path, &[self.query, DRY_RUN].concat(), &object) {
                Err(error) if error.code() == Some(422) => tried.push(object),
                answer => {
                    self.warnings.extend(overruled.map(|path| {
                        let path: String = path.iter().map(ToString::to_string).collect();
                        format!("removed {path}, which another manager wrote and the manifest rules out")
                    }));
                    return answer.map(|_| Some(object));
                }
            }
        }
        Ok(None)
    }

    fn create(&mut self) -> Result<Value, Refusal> {
        let live = if self.can_apply {
            self.apply(&self.wanted, false)?
        } else {
            self.client.create(&self.endpoint.collection, self.query, &self.wanted)?.value()
        };
        self.claim = Some(Claim::Created);
        Ok(if self.can_apply { live } else { self.take_over(live)? })
    }

    /// The conflicts that matter have been ruled out, so the rest are forced.
    fn apply(&self, manifest: &Value, dry_run: bool) -> Result<Value, ApiError> {
        let query = [self.query, &[("force", "true")], if dry_run { DRY_RUN } else { &[] }].concat();
        self.client.patch(&self.endpoint.path, &query, PatchType::Apply, manifest).map(|it| it.value())
    }

    /// Some servers record a new time for an apply that changes nothing else, so a dry run comes first.
    fn apply_if_needed(&mut self, live: &Value) -> Result<Value, ApiError> {
        let mut manifest = self.wanted.clone();
        manifest["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"].clone();
        if is_same_but_for_counts(live.clone(), self.apply(&manifest, true)?) {
            return Ok(live.clone());
        }
        let after = self.apply(&manifest, false)?;
        Ok(self.note(live, after))
    }

    /// Writes the merged object whole, so that removals, values and ownership change at once or not at all.
    fn update(&mut self, live: &Value, mut merged: Value, ownership: &Ownership) -> Result<Value, ApiError> {
        if self.is_tracked && ownership.applied.as_ref() != Some(&self.fields) {
            merged["metadata"]["managedFields"] =
                ownership.handed_over(&self.applier.manager, self.wanted.text("apiVersion"), &self.fields);
        }
        // What the server does not store would be written again each time.
        if self.is_tracked && ownership.applied.as_ref() == Some(&self.fields) {
            let mut trial = self.client.replace(&self.endpoint.path, &[self.query, DRY_RUN].concat(), &merged)?.value();
            trial.copy_from(live, "metadata.managedFields");
            if is_same_but_for_counts(live.clone(), trial) {
                return Ok(live.clone());
            }
        }
        let after = self.client.replace(&self.endpoint.path, self.query, &merged)?;
        let after = self.note(live, after.value());
        // Without its last finalizer, an object that was being deleted is gone.
        if after.has("metadata.deletionTimestamp") && after.list("metadata.finalizers").is_empty() {
            return Ok(after);
        }
        self.take_over(after)
    }

    /// An update owns what it changed, defaults included. This leaves the tool with the manifest's fields alone.
    fn take_over(&mut self, mut live: Value) -> Result<Value, ApiError> {
        let ownership = Ownership::of(self.kind, self.applier, &live);
        if self.is_tracked && ownership.applied.as_ref() != Some(&self.fields) {
            let managers = ownership.handed_over(&self.applier.manager, self.wanted.text("apiVersion"), &self.fields);
            let version = live.at("metadata.resourceVersion");
            let patch = json!({"metadata": {"managedFields": managers, "resourceVersion": version}});
            let after = match self.client.patch(&self.endpoint.path, self.query, PatchType::Merge, &patch) {
                // The storage version may lack a field that this version requires.
                Err(error) if error.code() == Some(422) => {
                    let mut whole = merge(self.ty, &live, &self.wanted, &Ownership::default(), Leeway::default());
                    whole.object.copy_from(&patch, "metadata.managedFields");
                    self.client.replace(&self.endpoint.path, self.query, &whole.object)
                }
                answer => answer,
            }?;
            live = self.note(&live, after.value());
        }
        // What the next run would apply is applied now, so that the next run changes nothing.
        let is_plain = || {
            merge(self.ty, &live, &self.wanted, &Ownership::of(self.kind, self.applier, &live), Leeway::default())
                .is_plain
        };
        if self.can_apply && is_plain() { self.apply_if_needed(&live) } else { Ok(live) }
    }

    /// Every write names the resourceVersion that it saw, so a new one is that write's doing.
    fn note(&mut self, before: &Value, after: Value) -> Value {
        if before.at("metadata.resourceVersion") != after.at("metadata.resourceVersion") {
            self.claim.get_or_insert(Claim::Changed);
        }
        after
    }
}

/// Times and the generation do not count: a field that the storage version lacks moves them on every write.
fn is_same_but_for_counts(mut before: Value, mut after: Value) -> bool {
    after.copy_from(&before, "metadata.generation");
    let owners = |object: &mut Value| {
        let managers = object.remove_at("metadata.managedFields").and_then(|list| Managers::from_value(&list));
        let mut entries = managers.unwrap_or_default().entries().to_vec();
        entries.iter_mut().for_each(|entry| entry.time = Default::default());
        Managers::new(entries)
    };
    owners(&mut before) == owners(&mut after) && before == after
}
