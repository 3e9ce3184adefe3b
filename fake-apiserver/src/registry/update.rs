//! Changing an object: `PUT` and every kind of patch.

use std::sync::Arc;

use reapply_model::value::Value;

use super::create::past_gates;
use super::proposal::{Proposed, check_still_named};
use super::{Proposal, Registry, Target, WriteOptions, Written};
use crate::admission::{self, Operation};
use crate::identity;
use crate::kinds::{Subresource, Write};
use crate::rules::{CauseType, Edit, Feature, FieldError, Shown, Status, is_zero, parse_int};
use crate::store::Object;

pub(crate) const MODIFIED: &str =
    "the object has been modified; please apply your changes to the latest version and try again";

impl Registry {
    pub(crate) fn update(
        &mut self,
        target: &Target,
        proposal: Proposal,
        options: &WriteOptions,
    ) -> Result<Written, Status> {
        let live = self.live(target)?;
        let (applies, replaces) = (matches!(proposal, Proposal::Apply(_)), matches!(proposal, Proposal::Replace(_)));
        let creates = applies || replaces && target.served.kind.strategy.create_on_update;
        if live.is_none() && !(creates && target.subresource.is_none()) {
            return Err(target.subject().not_found());
        }
        if let Proposal::Replace(body) = &proposal {
            check_uid(target, &body.value, live.as_deref())?;
        }
        let Some(live) = live else { return self.create_by_update(target, proposal, options) };
        if target.subresource == Some(Subresource::Scale) {
            return self.update_scale(target, &live, proposal, options);
        }
        let proposed = self.propose(target, Some(&live), proposal, options)?;
        Ok(Written { object: self.replace(target, &live, proposed, options, !applies)?, created: false })
    }

    fn create_by_update(
        &mut self,
        target: &Target,
        proposal: Proposal,
        options: &WriteOptions,
    ) -> Result<Written, Status> {
        let applies = matches!(proposal, Proposal::Apply(_));
        let sent_labels = matches!(&proposal, Proposal::Apply(sent) | Proposal::Replace(sent) if !is_zero(sent.value.at("metadata.labels")));
        let proposed = self.propose(target, None, proposal, options)?;
        let uid = proposed.object.body.text("metadata.uid");
        if applies && !uid.is_empty() {
            let why =
                format!("uid mismatch: the provided object specified uid {uid}, and no existing object was found");
            return Err(target.subject().conflict(&why));
        }
        let object = self.prepare_new(target, proposed, options, sent_labels)?;
        Ok(Written { object: self.persist(target, object, options.dry_run, !applies)?, created: true })
    }

    /// Takes `object`, with its owners, through admission, the kind's rules and validation, and stores it.
    pub(super) fn replace(
        &mut self,
        target: &Target,
        live: &Object,
        Proposed { mut object, unwritten }: Proposed,
        options: &WriteOptions,
        may_drop_managers: bool,
    ) -> Result<Arc<Object>, Status> {
        let proposed = object.managers.clone();
        let managers = [Some(&proposed), Some(&live.managers)];
        let write = Write { managers, unwritten: &unwritten.0, ..self.write(target, Some(&live.body), options) };
        write.check_readable(&object.body)?;
        if target.subresource != Some(Subresource::Scale) {
            admission::admit(Operation::of(&write), &mut object.body, &write)?;
            check_still_named(&mut object.body, target)?;
        }
        identity::check_grant(&object.body, &target.name, &write)?;
        // A write that changes nothing keeps the old times. Newer releases see that after the kind's rules have run.
        let keep_times = |object: &mut Object| {
            let is_same = if target.served.custom().is_some() { Value::eq } else { is_same_in_go };
            let only_times_differ =
                object.managers != live.managers && object.managers.same_but_for_times(&live.managers);
            if only_times_differ && is_same(&object.body, &live.body) {
                object.managers = live.managers.clone();
            }
        };
        keep_times(&mut object);
        self.check_revision(target, &object.body, &live.body)?;
        let unwritten = past_gates(target, &object.body, &write);
        prepare(&mut object.body, &live.body, &write)?;
        if self.release().has(Feature::NoOpCheckAfterStrategy) {
            keep_times(&mut object);
        }
        self.validate(target, &object.body, &Write { unwritten: &unwritten, ..write })?;
        self.record_charges();
        if self.is_released(target, &object.body, &live.body) {
            if !options.dry_run {
                self.remove(target);
            }
            return Ok(Arc::new(object));
        }
        self.persist(target, object, options.dry_run, may_drop_managers)
    }

    fn check_revision(&self, target: &Target, body: &Value, old: &Value) -> Result<(), Status> {
        let sent = body.text("metadata.resourceVersion");
        if sent == old.text("metadata.resourceVersion") {
            return Ok(());
        }
        match if sent.is_empty() { Ok(0) } else { parse_int::<u64>("ParseUint", sent) } {
            Err(why) => Err(Status::unexplained(why)),
            Ok(0) if target.served.kind.strategy.unconditional_update => Ok(()),
            Ok(0) => {
                let zero = Shown::Verbatim(self.release().pick(Feature::JsonInErrors, "0", "0x0").to_owned());
                let why = "must be specified for an update";
                let error = FieldError::new(CauseType::Invalid, "metadata.resourceVersion", zero, why);
                Err(target.subject().invalid(&[error], self.release()))
            }
            Ok(_) => Err(target.subject().conflict(MODIFIED)),
        }
    }
}

/// Equality of two typed objects, to which an empty list is the same as none.
fn is_same_in_go(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => new.matches(old, |_, new, old| is_same_in_go(new, old)),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| is_same_in_go(new, old))
        }
        (Value::Array(items), Value::Null) | (Value::Null, Value::Array(items)) => items.is_empty(),
        _ => new == old,
    }
}

/// Keeps what this request cannot change, and runs the kind's update rules.
fn prepare(body: &mut Value, old: &Value, write: &Write) -> Result<(), Status> {
    let strategy = write.api.kind.strategy;
    body.copy_from(old, "metadata.resourceVersion")
        .copy_from(old, "metadata.generation")
        .remove_at("metadata.selfLink");
    match write.subresource {
        None if write.api.resets_status() => _ = body.copy_from(old, "status"),
        Some(Subresource::Status) => strategy.status_keeps.iter().for_each(|path| _ = body.copy_from(old, path)),
        _ => {}
    }
    write.prepare(body)?;
    if !write.is_to_status() && strategy.generation.is_raised(body, old, write) {
        body.set("metadata.generation", old.int("metadata.generation").unwrap_or_default().saturating_add(1));
    }
    body.copy_from(old, "metadata.creationTimestamp");
    if old.has("metadata.deletionTimestamp") {
        body.copy_from(old, "metadata.deletionTimestamp");
    }
    for path in ["metadata.uid", "metadata.deletionGracePeriodSeconds"] {
        if !body.has(path) {
            body.copy_from(old, path);
        }
    }
    Ok(())
}

/// A uid in the body of a `PUT` is a precondition.
fn check_uid(target: &Target, body: &Value, live: Option<&Object>) -> Result<(), Status> {
    let (wanted, found) = (body.text("metadata.uid"), live.map_or("", |live| live.body.text("metadata.uid")));
    if wanted.is_empty() || wanted == found {
        return Ok(());
    }
    Err(super::persist::failed_precondition(target, "UID", wanted, found))
}
