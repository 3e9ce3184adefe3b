//! From a replacement or a patch to the object that it proposes, with its owners.

use reapply_model::go_syntax;
use reapply_model::value::{Map, Value};

use super::decode::{not_a_map, yaml_errors};
use super::{FieldValidation, Registry, Target, WriteOptions, patched};
use crate::codec::typed::Unwritten;
use crate::codec::{Decoded, json, typed};
use crate::merge::{json_patch, merge_patch, strategic};
use crate::rules::{CauseType, Edit, Feature, FieldError, Status, Subject};
use crate::schema::group_version;
use crate::store::Object;

/// How a request wants to change an object.
pub(crate) enum Proposal<'a> {
    /// A decoded object.
    Replace(Decoded),
    JsonPatch(&'a [u8]),
    MergePatch(&'a [u8]),
    StrategicPatch(&'a [u8]),
    /// An applied configuration, with the keys that it repeats.
    Apply(Decoded),
}

/// An object on its way to storage.
pub(super) struct Proposed {
    pub(super) object: Object,
    pub(super) unwritten: Unwritten,
}

impl Registry {
    pub(super) fn propose(
        &self,
        target: &Target,
        live: Option<&Object>,
        proposal: Proposal,
        options: &WriteOptions,
    ) -> Result<Proposed, Status> {
        let whole = || live.map(Object::to_value).unwrap_or_default();
        let patched = !matches!(proposal, Proposal::Replace(_));
        let Decoded { value: mut body, mut unwritten, .. } = match proposal {
            Proposal::Apply(config) => return self.propose_applied(target, live, config, options),
            Proposal::Replace(body) => body,
            Proposal::JsonPatch(patch) => {
                let is_strict = options.validation != FieldValidation::Ignore;
                let mut body = whole();
                json_patch::apply(
                    &mut body,
                    patch,
                    is_strict && self.release().has(Feature::ServerSideFieldValidation),
                )?;
                self.decode_patched(target, &body, || patched::touched_by(patch), patched::complaints(patch), options)?
            }
            Proposal::MergePatch(patch) => {
                let Decoded { value: patch, strict, .. } =
                    parse_patch(patch).map_err(|status| status.prefixed("error decoding patch: "))?;
                if patch.is_null() {
                    return Err(Status::bad_request("Invalid JSON Patch"));
                }
                let mut body = whole();
                merge_patch::apply(&mut body, patch.clone());
                self.decode_patched(target, &body, || patch.clone(), strict, options)?
            }
            Proposal::StrategicPatch(patch) => self.patch_strategically(target, live, patch, options)?,
        };
        self.api(&target.served).default(&mut body);
        (target.served.kind.default_maps)(&mut unwritten.0, &body);
        place_in_namespace(&mut body, target)?;
        check_name(&body, target)?;
        // The owners of a patch are worked out while it still has its repeats.
        if !patched {
            self.drop_repeated_owners(&mut body, false);
        }
        let mut object = self.own(target, live, (body, &unwritten), &options.manager);
        if patched {
            self.drop_repeated_owners(&mut object.body, true);
        }
        Ok(Proposed { object, unwritten })
    }

    /// Ownership comes before defaults here, so that nobody owns them.
    fn propose_applied(
        &self,
        target: &Target,
        live: Option<&Object>,
        config: Decoded,
        options: &WriteOptions,
    ) -> Result<Proposed, Status> {
        let served = &target.served;
        let named = ["metadata.namespace", "metadata.name"].map(|path| config.value.text(path)).join("/");
        let (body, managers) =
            self.with_field_manager(target, live, &options.manager, |it| it.apply(config.value, options.force))?;
        let mut object = Object { body, managers };
        self.report_repeated_keys(config.strict, options.validation)?;
        let mut unwritten = Unwritten::default();
        // A custom resource is pruned only when it is stored, so validation sees nulls that a create would have dropped.
        if served.custom().is_none() {
            let decoded = typed::from_value(&served.ty, object.body).map_err(|error| {
                let (group, version) = group_version(&served.api_version);

                let kind = format!("{group}/{version}, Kind={}", served.resource.kind);
                let subject = self.release().pick(
                    Feature::ObjectInConversionErrors,
                    format!(" ({named}; {kind})"),
                    String::new(),
                );
                Status::unexplained(format!(
                    "failed to convert new object{subject} to proper version: \
                     unable to convert unstructured object to {kind}: {error}"
                ))
            });
            Decoded { value: object.body, unwritten, .. } = decoded?;
        }
        // An apply that changes nothing sets no default, which shows where the storage version lacks the field.
        if served.custom().is_none() || live.is_none_or(|live| live.body != object.body) {
            self.api(served).default(&mut object.body);
        }
        place_in_namespace(&mut object.body, target)?;
        check_name(&object.body, target)?;
        self.drop_repeated_owners(&mut object.body, true);
        Ok(Proposed { object, unwritten })
    }

    /// Warns about the repeated keys of an applied configuration, or refuses them.
    fn report_repeated_keys(&self, repeated: Vec<String>, validation: FieldValidation) -> Result<(), Status> {
        let errors = yaml_errors(&repeated);
        self.report_strict_errors(validation, repeated).map_err(|_| {
            Status::bad_request(format!("error strict decoding YAML: error converting YAML to JSON: {errors}"))
        })
    }

    /// The real server decodes the outcome of a JSON or merge patch as it would a body.
    fn decode_patched(
        &self,
        target: &Target,
        body: &Value,
        touched: impl Fn() -> Value,
        mut complaints: Vec<String>,
        options: &WriteOptions,
    ) -> Result<Decoded, Status> {
        let refuse = |cause: String| self.invalid_patch(patched::as_json(&target.served, body, &touched()), cause);
        let mut decoded = self
            .decode_json(&target.served, json::to_string(body).as_bytes())
            .map_err(|fault| refuse(fault.cause()))?;
        complaints.append(&mut decoded.strict);
        self.report_strict_errors(options.validation, complaints).map_err(refuse)?;
        Ok(decoded)
    }

    fn patch_strategically(
        &self,
        target: &Target,
        live: Option<&Object>,
        patch: &[u8],
        options: &WriteOptions,
    ) -> Result<Decoded, Status> {
        let served = &target.served;
        let Decoded { value, mut strict, .. } = parse_patch(patch)?;
        let value = if value.is_null() { Value::Object(Map::new()) } else { value };
        let refuse = |cause: String| {
            let mut patch = json::parse(patch).unwrap_or_default();
            patched::consume_directives(&mut patch, live.map_or(&Value::Null, |live| &live.body));
            self.invalid_patch(go_syntax::plain(&patch), cause)
        };
        let whole = live.map(Object::to_value).unwrap_or_default();
        let merged = strategic::apply_on(self.release(), &served.ty, whole, value).map_err(|error| error.status())?;
        let mut decoded = typed::from_value(&served.ty, merged).map_err(|error| {
            match self.release().has(Feature::InvalidStrategicPatchErrors) {
                true => refuse(error.to_string()),
                false => Status::unexplained(error.to_string()),
            }
        })?;
        strict.append(&mut decoded.strict);
        self.report_strict_errors(options.validation, strict).map_err(refuse)?;
        decoded.value.set("apiVersion", served.api_version.as_str()).set("kind", served.resource.kind.as_str());
        Ok(decoded)
    }

    fn invalid_patch(&self, shown: String, cause: String) -> Status {
        Subject::default().invalid(&[FieldError::new(CauseType::Invalid, "patch", shown, cause)], self.release())
    }
}

fn parse_patch(patch: &[u8]) -> Result<Decoded, Status> {
    let parsed = json::parse_strict(patch).map_err(|error| Status::bad_request(error.to_string()))?;
    not_a_map(&parsed.value).map_or(Ok(parsed), |cause| Err(Status::bad_request(cause)))
}

/// Gives the object the URL's namespace. One on an object that has no use for it is dropped.
pub(super) fn place_in_namespace(body: &mut Value, target: &Target) -> Result<(), Status> {
    match body.text("metadata.namespace") {
        namespace if namespace == target.namespace => {}
        _ if target.namespace.is_empty() => _ = body.remove_at("metadata.namespace"),
        "" => _ = body.set("metadata.namespace", target.namespace.as_str()),
        _ => {
            return Err(Status::bad_request(
                "the namespace of the provided object does not match the namespace sent on the request",
            ));
        }
    }
    Ok(())
}

/// A webhook may not move the object away from its URL.
pub(super) fn check_still_named(body: &mut Value, target: &Target) -> Result<(), Status> {
    place_in_namespace(body, target)?;
    if target.name.is_empty() { Ok(()) } else { check_name(body, target) }
}

pub(crate) fn check_name(body: &Value, target: &Target) -> Result<(), Status> {
    let wanted = &target.name;
    match body.text("metadata.name") {
        name if name == wanted => Ok(()),
        "" => Err(Status::bad_request(format!(
            "the name of the object ({wanted} based on URL) was undeterminable: name must be provided"
        ))),
        name => Err(Status::bad_request(format!(
            "the name of the object ({name}) does not match the name on the URL ({wanted})"
        ))),
    }
}
