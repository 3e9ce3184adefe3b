//! Deleting an object: preconditions, finalizers and grace periods.

use std::sync::Arc;

use reapply_model::value::Value;

use super::{DeleteOptions, Family, Propagation, Registry, Target, WriteOptions, timestamp};
use crate::admission::{self, Operation};
use crate::kinds::{Cluster, Write};
use crate::rules::{Edit, Feature, Status, Subject};
use crate::store::Object;

const ORPHAN: &str = "orphan";
const FOREGROUND: &str = "foregroundDeletion";
const GRACE_PERIOD: &str = "metadata.deletionGracePeriodSeconds";

/// The object's last state, and whether it has left the store.
pub(crate) struct Deleted {
    pub(crate) object: Arc<Object>,
    pub(crate) gone: bool,
}

impl Registry {
    pub(crate) fn delete(&mut self, target: &Target, options: &DeleteOptions) -> Result<Deleted, Status> {
        let live = self.live(target)?.ok_or_else(|| target.subject().not_found())?;
        self.admit_deletion(target, &live, options)?;
        self.delete_admitted(target, live, options)
    }

    pub(super) fn delete_admitted(
        &mut self,
        target: &Target,
        live: Arc<Object>,
        options: &DeleteOptions,
    ) -> Result<Deleted, Status> {
        let family = &target.served.family;
        let is_definition = Self::holds_definitions(family);
        let in_two_phases = is_definition || family.is("", "namespaces");

        if let (None, Some((feature, warning))) = (options.propagation, target.served.kind.strategy.orphan_warning)
            && self.release().has(feature)
        {
            self.warn(warning.to_owned());
        }

        check_preconditions(target, &live.body, options, in_two_phases)?;

        let mut object = Object::clone(&live);
        if is_definition && !live.is_deleting() {
            self.begin_deleting_definition(&mut object.body);
        } else if in_two_phases && !live.is_deleting() {
            set_collector_finalizers(&mut object.body, options.propagation, false);
            object.body.set("metadata.deletionTimestamp", timestamp(self.seconds())).set("status.phase", "Terminating");
        } else if is_held_namespace(family, &live.body) {
            if self.release().lacks(Feature::RepeatedNamespaceDeletion) {
                return Err(target.subject().conflict(
                    "The system is ensuring all content is removed from this namespace.  Upon completion, this \
                     namespace will automatically be purged by the system.",
                ));
            }
            return Ok(Deleted { object: live, gone: false });
        } else if !self.mark(target, &mut object.body, options) {
            return self.delete_now(target, &live, object, options);
        }
        Ok(Deleted { object: self.persist(target, object, options.dry_run, false)?, gone: false })
    }

    fn admit_deletion(&self, target: &Target, live: &Object, options: &DeleteOptions) -> Result<(), Status> {
        let options =
            WriteOptions { dry_run: options.dry_run, given: options.given.clone(), ..WriteOptions::default() };
        let write = Write { managers: [None, Some(&live.managers)], ..self.write(target, Some(&live.body), &options) };
        admission::admit(Operation::Delete, &mut Value::Null, &write)?;
        admission::validate(Operation::Delete, &Value::Null, &write)
    }

    /// Marks the object as being deleted if it has a grace period or finalizers, and says whether it must stay.
    fn mark(&self, target: &Target, body: &mut Value, options: &DeleteOptions) -> bool {
        let kind = target.served.kind;
        let now = self.seconds();
        let requested = options.grace_period.map(|seconds| if seconds < 0 { 1 } else { seconds });
        let pending = body.int(GRACE_PERIOD).filter(|_| body.has("metadata.deletionTimestamp"));
        let (began, grace) = match ((kind.grace_period)(body, requested), pending) {
            (None, _) | (_, Some(0)) => (now, None),
            (grace, None) => (now, grace),
            // A deletion that is under way can only be made shorter.
            (_, Some(pending)) => match requested.filter(|requested| *requested < pending) {
                None => return true,
                shorter => (deadline(body).saturating_sub(pending), shorter),
            },
        };
        set_collector_finalizers(
            body,
            options.propagation,
            kind.strategy.orphans_in.contains(&&*target.served.resource.version),
        );
        let finalizing = !body.list("metadata.finalizers").is_empty();
        if grace.is_none() && !finalizing {
            return false;
        }
        let first = !body.has("metadata.deletionTimestamp");
        if let Some(generation) = body.int("metadata.generation").filter(|generation| first && *generation > 0) {
            body.set("metadata.generation", generation.saturating_add(1));
        }
        let seconds = grace.unwrap_or_default();
        if first || grace.is_some() || deadline(body) > now {
            body.set("metadata.deletionTimestamp", timestamp(began.saturating_add(seconds)));
        }
        body.set(GRACE_PERIOD, seconds);
        finalizing || seconds > 0
    }

    fn delete_now(
        &mut self,
        target: &Target,
        live: &Object,
        marked: Object,
        options: &DeleteOptions,
    ) -> Result<Deleted, Status> {
        // A kind with a grace period is marked first even when the period is zero, and watchers see both steps.
        let changed = marked.body != live.body;
        let mut object = if changed { self.persist(target, marked, options.dry_run, false)? } else { Arc::new(marked) };
        if !options.dry_run {
            self.remove(target);
            if self.release().has(Feature::RevisionOfDeletion) {
                Arc::make_mut(&mut object).body.set("metadata.resourceVersion", self.revision().to_string());
            }
        }
        // The real server answers with what it removed from etcd, where the collector's finalizers still stood.
        Arc::make_mut(&mut object).body.copy_from(&live.body, "metadata.finalizers");
        Ok(Deleted { object, gone: true })
    }

    /// Whether an update takes away the last thing that kept a deleted object.
    pub(super) fn is_released(&self, target: &Target, body: &Value, old: &Value) -> bool {
        old.has("metadata.deletionTimestamp")
            && body.list("metadata.finalizers").is_empty()
            && old.int(GRACE_PERIOD).unwrap_or_default() == 0
            && !is_held_namespace(&target.served.family, body)
    }
}

/// A namespace has finalizers of its own, which keep it.
fn is_held_namespace(family: &Family, body: &Value) -> bool {
    family.is("", "namespaces") && !body.list("spec.finalizers").is_empty()
}

fn deadline(body: &Value) -> i64 {
    crate::rules::table::unix_seconds(body.text("metadata.deletionTimestamp")).unwrap_or_default()
}

/// Leaves the one finalizer, if any, that tells the garbage collector what to do with dependents.
fn set_collector_finalizers(body: &mut Value, propagation: Option<Propagation>, orphans_by_default: bool) {
    let finalizers = body.list("metadata.finalizers");
    let is_collectors = |name: &Value| name == ORPHAN || name == FOREGROUND;
    let wanted = match propagation {
        Some(Propagation::Orphan) => Some(ORPHAN),
        Some(Propagation::Foreground) => Some(FOREGROUND),
        Some(Propagation::Background) => None,
        None if finalizers.iter().any(is_collectors) => return,
        None => orphans_by_default.then_some(ORPHAN),
    };
    if finalizers.iter().filter(|name| is_collectors(name)).filter_map(Value::as_str).eq(wanted) {
        return;
    }
    let others = finalizers.iter().filter(|name| !is_collectors(name)).cloned();
    match others.chain(wanted.map(Value::from)).collect::<Vec<_>>() {
        none if none.is_empty() => _ = body.remove_at("metadata.finalizers"),
        finalizers => _ = body.set("metadata.finalizers", finalizers),
    }
}

/// Namespaces and definitions word the refusal in their own way.
pub(super) fn check_preconditions(
    target: &Target,
    live: &Value,
    options: &DeleteOptions,
    in_two_phases: bool,
) -> Result<(), Status> {
    let preconditions = [
        ("UID", &options.uid, "metadata.uid", "deleted and then recreated"),
        ("ResourceVersion", &options.resource_version, "metadata.resourceVersion", "modified"),
    ];
    for (name, wanted, path, guess) in preconditions {
        let found = live.text(path);
        let Some(wanted) = wanted.as_ref().filter(|wanted| *wanted != found) else { continue };
        return Err(if in_two_phases {
            let why = format!("Precondition failed: {name} in precondition: {wanted}, {name} in object meta: {found}");
            target.subject().conflict(&why)
        } else {
            Subject { kind: &target.served.resource.kind, ..target.subject() }.conflict(&format!(
                "the {name} in the precondition ({wanted}) does not match the {name} in record ({found}). \
                 The object might have been {guess}"
            ))
        });
    }
    Ok(())
}
