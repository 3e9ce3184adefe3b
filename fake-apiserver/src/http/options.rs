//! The options of each verb, read and checked as the real server does.

use http::header::USER_AGENT;
use reapply_model::value::{Value, json};

use super::negotiate::{body_format, header};
use super::verbs::Call;
use crate::codec::{protobuf, typed, yaml};
use crate::registry::{DeleteOptions, FieldValidation, Format, ListOptions, Propagation, Registry, WriteOptions};
use crate::rules::{Check, Edit, Feature, Status, Subject, is_zero, vet};
use crate::schema::Release;

const MAX_MANAGER: usize = 128;

/// Refuses the options of `kind` if `check` reports anything.
fn checked(kind: &str, release: Release, check: impl FnOnce(&Check)) -> Result<(), Status> {
    vet(Subject { group: "meta.k8s.io", kind, name: "" }, &Value::Null, release, check)
}

fn check_dry_run(options: &Check, values: &[&str]) {
    if values.iter().any(|value| *value != "All") {
        options.at("dryRun").unsupported(values, &["All"]);
    }
}

impl Call<'_> {
    /// `kind` is `CreateOptions`, `UpdateOptions` or `PatchOptions`.
    pub(super) fn write_options(&self, kind: &str, applies: bool, release: Release) -> Result<WriteOptions, Status> {
        let query = &self.query;
        let (manager, force) = (query.get("fieldManager"), query.flag("force"));
        let dry_run: Vec<&str> = query.all("dryRun").collect();
        let validation =
            if release.has(Feature::ServerSideFieldValidation) { query.get("fieldValidation") } else { "Ignore" };
        checked(kind, release, |options| {
            if applies && manager.is_empty() {
                options.at("fieldManager").required("is required for apply patch");
            }
            if kind == "PatchOptions" && !applies && force.is_some() {
                options.at("force").forbidden("may not be specified for non-apply patch");
            }
            if manager.len() > MAX_MANAGER {
                options.at("fieldManager").too_long(MAX_MANAGER);
            }
            for (position, character) in manager.char_indices().filter(|(_, character)| character.is_control()) {
                let detail = format!("invalid character U+{:04X} (at position {position})", u32::from(character));
                options.at("fieldManager").invalid_as(manager, detail);
            }
            check_dry_run(options, &dry_run);
            if !["", "Ignore", "Strict", "Warn"].contains(&validation) {
                options.at("fieldValidation").unsupported(validation, &["", "Ignore", "Strict", "Warn"]);
            }
        })?;
        let program = header(self.request.headers(), &USER_AGENT).split('/').next().unwrap_or_default();
        let mut given =
            json!({"fieldManager": manager, "fieldValidation": query.get("fieldValidation"), "dryRun": dry_run});
        given.as_object_mut().into_iter().for_each(|given| given.retain(|_, value| !is_zero(value)));
        Ok(WriteOptions {
            given,
            manager: if manager.is_empty() { &program[..program.floor_char_boundary(MAX_MANAGER)] } else { manager }
                .to_owned(),
            dry_run: !dry_run.is_empty(),
            force: force.unwrap_or_default(),
            validation: match validation {
                "Ignore" => FieldValidation::Ignore,
                "Strict" => FieldValidation::Strict,
                _ => FieldValidation::Warn,
            },
        })
    }

    pub(super) fn list_options(&self, registry: &Registry, watches: bool) -> Result<ListOptions, Status> {
        let query = &self.query;
        let limit = query.number("limit")?.unwrap_or_default();
        // Only a watch uses it, but any list is refused for it.
        query.number("timeoutSeconds")?;
        let filter = registry.filter(&self.target, query.get("labelSelector"), query.get("fieldSelector"))?;
        let release = registry.release();
        let (revision, resume) = (query.get("resourceVersion"), query.get("continue"));
        let matching = if release.has(Feature::ResourceVersionMatch) { query.get("resourceVersionMatch") } else { "" };
        let initial = query.flag("sendInitialEvents").is_some() && release.has(Feature::SendInitialEvents);
        checked("ListOptions", release, |options| {
            let (field, given) = (options.at("resourceVersionMatch"), !matching.is_empty());
            let forbid = |when: bool, why: &str| when.then(|| field.forbidden(why));
            let with_continue = "resourceVersionMatch is forbidden when continue is provided";
            let only = |supported: &[&str]| {
                (given && !supported.contains(&matching)).then(|| field.unsupported(matching, supported))
            };
            if watches {
                forbid(
                    initial && matching != "NotOlderThan",
                    "sendInitialEvents requires setting resourceVersionMatch to NotOlderThan",
                );
                forbid(
                    given && !initial,
                    "resourceVersionMatch is forbidden for watch unless sendInitialEvents is provided",
                );
                only(&["NotOlderThan"]);
                forbid(given && !resume.is_empty(), with_continue);
            } else {
                forbid(
                    given && revision.is_empty(),
                    "resourceVersionMatch is forbidden unless resourceVersion is provided",
                );
                forbid(given && !resume.is_empty(), with_continue);
                only(&["Exact", "NotOlderThan", ""]);
                forbid(
                    matching == "Exact" && revision == "0",
                    "resourceVersionMatch \"exact\" is forbidden for resourceVersion \"0\"",
                );
                initial.then(|| options.at("sendInitialEvents").forbidden("sendInitialEvents is forbidden for list"));
            }
        })?;
        Ok(ListOptions {
            filter,
            limit: usize::try_from(limit).unwrap_or_default(),
            resume: resume.to_owned(),
            resource_version: revision.to_owned(),
            matching: matching.to_owned(),
        })
    }

    /// Also says whether the client asked for a cascading delete in the old way, which is answered with 202.
    pub(super) fn delete_options(&self, registry: &Registry) -> Result<(DeleteOptions, bool), Status> {
        let sent = if self.request.body().is_empty() { self.delete_query()? } else { self.delete_body(registry)? };
        Self::read_delete_options(sent, registry)
    }

    pub(super) fn read_delete_options(sent: Value, registry: &Registry) -> Result<(DeleteOptions, bool), Status> {
        let dry_run: Vec<&str> = sent.texts("dryRun").collect();
        let (policy, orphans) = (sent["propagationPolicy"].as_str(), sent["orphanDependents"].as_bool());
        let propagation = match (policy, orphans) {
            (Some("Foreground"), _) => Some(Propagation::Foreground),
            (Some("Background"), _) | (None, Some(false)) => Some(Propagation::Background),
            (Some("Orphan"), _) | (None, Some(true)) => Some(Propagation::Orphan),
            _ => None,
        };
        checked("DeleteOptions", registry.release(), |options| {
            let field = options.at("propagationPolicy");
            if let (Some(policy), Some(_)) = (policy, orphans) {
                field.invalid_as(policy, "orphanDependents and deletionPropagation cannot be both set");
            }
            if let (Some(policy), None) = (policy, propagation) {
                field.unsupported(policy, &["Foreground", "Background", "Orphan", "nil"]);
            }
            check_dry_run(options, &dry_run);
        })?;
        let precondition = |name: &str| sent["preconditions"][name].as_str().map(str::to_owned);
        let mut given = sent.clone();
        given
            .as_object_mut()
            .into_iter()
            .for_each(|given| given.retain(|_, value| !value.is_null() && *value != json!([])));
        let options = DeleteOptions {
            given,
            dry_run: !dry_run.is_empty(),
            propagation,
            grace_period: sent.int("gracePeriodSeconds"),
            uid: precondition("uid"),
            resource_version: precondition("resourceVersion"),
        };
        Ok((options, orphans == Some(false)))
    }

    fn delete_query(&self) -> Result<Value, Status> {
        Ok(json!({
            "dryRun": self.query.all("dryRun").collect::<Vec<_>>(),
            "propagationPolicy": self.query.all("propagationPolicy").next(),
            "orphanDependents": self.query.flag("orphanDependents"),
            "gracePeriodSeconds": self.query.number("gracePeriodSeconds")?,
        }))
    }

    fn delete_body(&self, registry: &Registry) -> Result<Value, Status> {
        let ty = registry
            .settings
            .profile
            .type_of("v1", "DeleteOptions")
            .ok_or_else(|| Status::not_implemented("DeleteOptions"))?;
        let body = self.request.body();
        let from_json = |body: &[u8]| {
            crate::codec::json::type_meta(body)?;
            typed::from_json(&ty, body).map(|decoded| decoded.value).map_err(|error| error.to_string())
        };
        match body_format(self.request.headers())? {
            Format::Json => from_json(body),
            Format::Yaml => yaml::parse(body)
                .map_err(|error| error.to_string())
                .and_then(|parsed| from_json(parsed.value.to_string().as_bytes())),
            Format::Protobuf => protobuf::unwrap(body)
                .and_then(|envelope| protobuf::decode(&ty, envelope.raw))
                .map_err(|error| error.to_string()),
        }
        .map_err(Status::unexplained)
    }
}
