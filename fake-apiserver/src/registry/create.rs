//! Creating an object.

use std::sync::Arc;

use reapply_model::value::Value;

use super::proposal::{Proposed, check_still_named, place_in_namespace};
use super::{Registry, Target, WriteOptions, Written};
use crate::admission::{self, Operation};
use crate::codec::{Decoded, typed};
use crate::identity::{self, Access};
use crate::kinds::{self, Cluster, Subresource, Write};
use crate::rules::{Edit, Feature, Findings, Shown, Status, Subject};
use crate::store::{self, Object};

/// What only the server may set.
const SYSTEM_FIELDS: [&str; 5] =
    ["uid", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "selfLink"];

impl Registry {
    /// `POST`, with a decoded body.
    pub(crate) fn create(
        &mut self,
        target: &Target,
        decoded: impl Into<Decoded>,
        options: &WriteOptions,
    ) -> Result<Written, Status> {
        let Decoded { value: mut body, unwritten, .. } = decoded.into();
        if target.subresource == Some(Subresource::Token) {
            return self.issue_token(target, body, options);
        }
        let sent_labels = body.has("metadata.labels");
        self.api(&target.served).default(&mut body);
        place_in_namespace(&mut body, target)?;
        self.drop_repeated_owners(&mut body, false);
        clear_system_fields(&mut body);
        let mut object = self.own(target, None, (body, &unwritten), &options.manager);
        if let Some(answered) =
            identity::review(&mut object.body, &self.write(target, None, options), self.authenticator())
        {
            return answered.map(|()| Written { object: Arc::new(object), created: true });
        }
        if !target.served.resource.can("get") {
            return Err(Status::not_implemented(format_args!("creating {}", target.subject().qualified_kind())));
        }
        let object = self.prepare_new(target, Proposed { object, unwritten }, options, sent_labels)?;
        let named = Target { name: object.name().to_owned(), ..target.clone() };
        if !options.dry_run && !matches!(object.body.text("metadata.resourceVersion"), "" | "0") {
            return Err(Status::unexplained("resourceVersion should not be set on objects to be created"));
        }
        if let Some(existing) = self.collection(&target.served.family).get(&named.key()) {
            let exists = named.subject().already_exists();
            return Err(if existing.is_deleting() { exists.prefixed("object is being deleted: ") } else { exists });
        }
        Ok(Written { object: self.persist(&named, object, options.dry_run, true)?, created: true })
    }

    /// Admission, the kind's rules and validation, for an object that `POST`, `PUT` or an apply is about to create.
    pub(super) fn prepare_new(
        &mut self,
        target: &Target,
        Proposed { mut object, unwritten }: Proposed,
        options: &WriteOptions,
        sent_labels: bool,
    ) -> Result<Object, Status> {
        let body = &mut object.body;
        let managers = [Some(&object.managers), None];
        let write = Write { sent_labels, managers, unwritten: &unwritten.0, ..self.write(target, None, options) };
        write.check_readable(body)?;
        if target.served.family.definition.as_ref().is_some_and(|definition| definition.is_terminating()) {
            return Err(write
                .subject(body)
                .forbidden("create not allowed while custom resource definition is terminating"));
        }
        admission::admit(Operation::Create, body, &write)?;
        check_still_named(body, target)?;
        identity::check_grant(body, &target.name, &write)?;

        clear_system_fields(body);
        body.set("metadata.uid", self.new_uid()).set("metadata.creationTimestamp", self.now());
        if body.text("metadata.name").is_empty() && !body.text("metadata.generateName").is_empty() {
            let name = self.generate_name(target, body.text("metadata.generateName"));
            body.set("metadata.name", name);
        }
        if write.api.resets_status() {
            self.empty_status(target, body);
        }
        if write.api.kind.strategy.generation.is_counted(write.api) {
            body.set("metadata.generation", 1);
        }
        let unwritten = past_gates(target, body, &write);
        write.prepare(body)?;
        self.validate(target, body, &Write { unwritten: &unwritten, ..write })?;
        self.record_charges();
        Ok(object)
    }

    /// The kind's validation and the checks that every kind gets, then validating admission.
    pub(super) fn validate(&self, target: &Target, body: &Value, write: &Write) -> Result<(), Status> {
        let findings = Findings::new(self.release());
        let object = findings.on(body).with_unwritten(write.unwritten);
        if write.old.is_some() {
            kinds::generic_metadata(&object, write);
        }
        write.validate(&object);
        if write.old.is_none() && object.error_count() == 0 {
            kinds::generic_metadata(&object, write);
        }
        let (mut errors, warnings) = findings.finish();
        if !errors.is_empty() {
            // Each look at a custom resource's metadata allocates anew, so two dumps of it never read the same.
            for (count, error) in errors.iter_mut().enumerate().filter(|_| write.api.custom.is_some()) {
                if let Shown::Verbatim(dump) = &mut error.value {
                    *dump = dump.replace("(0xc000000000)", &format!("(0xc{count:09x})"));
                }
            }
            // The real server names the first group that its internal type was registered in.
            let group = match (body.text("kind"), target.served.resource.storage.0.as_str()) {
                ("Ingress" | "NetworkPolicy", "networking.k8s.io")
                    if self.release().lacks(Feature::BetaApisRemoved) =>
                {
                    "extensions"
                }
                ("ReplicaSet", "extensions") => "apps",
                (_, group) => group,
            };
            let subject = Subject { group, kind: body.text("kind"), ..write.subject(body) };
            return Err(subject.invalid(&errors, self.release()));
        }
        self.warnings.borrow_mut().extend(warnings);
        if write.old.is_none() && !target.name.is_empty() {
            self.authorize_creation(target)?;
        }
        if target.subresource == Some(Subresource::Scale) {
            // Admission has seen the Scale.
            return Ok(());
        }
        admission::validate(Operation::of(write), body, write)
    }

    /// An update or a patch that creates the object needs that right too.
    fn authorize_creation(&self, Target { served, namespace, name, .. }: &Target) -> Result<(), Status> {
        let (group, resource) = (&served.resource.group, &served.resource.plural);
        let access = Access { verb: "create", group, resource, namespace, name, ..Access::default() };
        if self.release().has(Feature::UserInCreateOnUpdateErrors) {
            return identity::require(self, &self.caller.user, &access);
        }
        let decision = identity::authorize(self, &self.caller.user, &access);
        if decision.allowed { Ok(()) } else { Err(Subject { group, kind: resource, name }.forbidden(&decision.reason)) }
    }

    pub(super) fn write<'a>(
        &'a self,
        target: &'a Target,
        old: Option<&'a Value>,
        options: &'a WriteOptions,
    ) -> Write<'a> {
        let subresource = target.subresource.filter(|subresource| *subresource != Subresource::Scale);
        Write {
            api: self.api(&target.served),
            old,
            subresource,
            dry_run: options.dry_run,
            options: &options.given,
            sent_labels: true,
            unwritten: &Value::Null,
            managers: [None; 2],
            user: &self.caller.user,
            cluster: self,
        }
    }

    fn empty_status(&self, target: &Target, body: &mut Value) {
        body.remove_at("status");
        if let (None, Some(status)) = (target.served.custom(), target.served.ty.member("status")) {
            body.set("status", typed::zero(status));
        }
    }

    /// The prefix, cut to leave room, and a random suffix.
    fn generate_name(&self, target: &Target, prefix: &str) -> String {
        let prefix = &prefix[..prefix.floor_char_boundary(58)];
        loop {
            let name = format!("{prefix}{}", kinds::random_suffix(self));
            if self.collection(&target.served.family).get(&store::key(&target.namespace, &name)).is_none() {
                return name;
            }
        }
    }
}

/// The empty lists and maps that validation will see: those that no default fills and no closed gate drops.
pub(super) fn past_gates(target: &Target, body: &Value, write: &Write) -> Value {
    if write.unwritten.is_null() {
        return Value::Null;
    }
    let mut decoded = body.clone();
    typed::Unwritten::restore(write.unwritten, &mut decoded);
    write.api.drop_disabled_fields(&mut decoded);
    typed::from_value(&target.served.ty, decoded).unwrap_or_default().unwritten.0
}

fn clear_system_fields(body: &mut Value) {
    if let Some(Value::Object(metadata)) = body.get_mut("metadata") {
        // Older releases spell an unset time as null, which is no change from the zero object.
        metadata.retain(|name, value| value.is_null() || !SYSTEM_FIELDS.contains(&name.as_str()));
    }
}
