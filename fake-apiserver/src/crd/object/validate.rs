//! The checks of a custom resource, in the real server's order.

use std::collections::BTreeSet;

use reapply_model::value::Value;

use super::{structure, values};
use crate::crd::prior::Prior;
use crate::crd::schema::Schema;
use crate::crd::show::{go_type, plain};
use crate::crd::{Version, apart, cel};
use crate::rules::{CauseType, Check, Edit, Feature, errors_in, metadata, names, quote};

/// The errors after which CEL rules are not run, as they could meet values of the wrong type or size.
const BLOCKING: [CauseType; 5] =
    [CauseType::NotSupported, CauseType::Required, CauseType::TooLong, CauseType::TooMany, CauseType::TypeInvalid];
const RULES_SKIPPED: &str = "some validation rules were not checked because the object was invalid; correct the existing errors to complete validation";

impl Version {
    pub(crate) fn check(&self, object: &Check, old: Option<&Value>, is_status: bool) {
        let errors = apart::errors_of(object, |object| self.check_but_for_rules(object, old, is_status));
        let is_blocked = errors.iter().any(|error| BLOCKING.contains(&error.reason));
        apart::report(object, errors);
        match self.schema().filter(|schema| schema.holds.rules) {
            Some(_) if is_blocked => object.invalid_as(Value::Null, RULES_SKIPPED),
            Some(schema) => cel::enforce(object, schema, old.map(|value| Prior { value, schema })),
            None => {}
        }
        warn_of_finalizers(object, old);
    }

    fn check_but_for_rules(&self, object: &Check, old: Option<&Value>, is_status: bool) {
        if self.check_type_meta(object) {
            let (meta, namespaced) = (object.at("metadata"), self.typed.resource.namespaced);
            match old {
                Some(old) => metadata::validate_custom_update(&meta, &old["metadata"]),
                None => metadata::validate_custom(&meta, namespaced, names::DNS_SUBDOMAIN),
            }
            self.check_values(object, old, is_status);
            if !is_status {
                self.check_scale_path(object, "specReplicasPath");
            }
            self.check_scale_path(object, "statusReplicasPath");
            self.check_scale_path(object, "labelSelectorPath");
        }
        let Some(schema) = self.schema() else { return };
        if !is_status {
            structure::validate_embedded(object, schema);
        }
        // Once the live object has a repeated item anywhere, all are let through.
        if self.release.has(Feature::ListTypeValidation) && !old.is_some_and(|old| self.has_repeats(old, schema)) {
            structure::validate_unique_items(object, schema);
        }
    }

    fn check_type_meta(&self, object: &Check) -> bool {
        let resource = &self.typed.resource;
        let wanted = [("kind", &resource.kind), ("apiVersion", &resource.api_version())];
        let wrong = wanted.into_iter().filter(|(field, wanted)| object.text(field) != *wanted);
        object.passes(|| wrong.for_each(|(field, wanted)| object.at(field).invalid_text(format!("must be {wanted}"))))
    }

    fn check_values(&self, object: &Check, old: Option<&Value>, is_status: bool) {
        let Some(schema) = self.schema() else { return };
        let prior =
            old.filter(|_| self.release.has(Feature::CRDValidationRatcheting)).map(|value| Prior { value, schema });
        if !is_status {
            values::validate(object, schema, prior);
        } else if let (Some(_), Some(schema)) = (object.get("status"), schema.properties.get("status")) {
            let prior =
                prior.filter(|_| self.release.has(Feature::StatusRatcheting)).and_then(|prior| prior.member("status"));
            let name = self.release.pick(Feature::StatusInSchemaErrors, "status", "");
            values::validate(&object.at_as("status", name), schema, prior);
        }
    }

    fn has_repeats(&self, object: &Value, schema: &Schema) -> bool {
        !errors_in(object, self.release, |object| structure::validate_unique_items(object, schema)).is_empty()
    }

    fn check_scale_path(&self, object: &Check, name: &str) {
        let path = self.scale_path(name);
        let field = object.rooted(path);
        let (wanted, zero) =
            if name == "labelSelectorPath" { ("string", Value::from("")) } else { ("int64", 0.into()) };
        match nested(object, path, wanted).map(Value::as_i64) {
            Err(why) => field.invalid_as(zero, why),
            Ok(Some(count)) if count < 0 => field.invalid_as(count, "should be a non-negative integer"),
            Ok(Some(count)) if count > i32::MAX.into() => {
                field.invalid_as(count, format!("should be less than or equal to {}", i32::MAX));
            }
            Ok(_) => {}
        }
    }
}

/// What is at a path such as `.spec.replicas`, or null if nothing is. It must have the Go type `wanted`.
pub(super) fn nested<'a>(object: &'a Value, path: &str, wanted: &str) -> Result<&'a Value, String> {
    let (mut value, mut walked) = (object, String::new());
    let mismatch = |walked: &str, value: &Value, wanted: &str| {
        format!("{walked} accessor error: {} is of the type {}, expected {wanted}", plain(value), go_type(value))
    };
    for name in path.strip_prefix('.').unwrap_or(path).split('.') {
        walked.extend([".", name]);
        match value.get(name) {
            Some(member) if !path.is_empty() => value = member,
            _ if value.is_object() || value.is_null() => return Ok(&Value::Null),
            _ => return Err(mismatch(&walked, value, "map[string]interface{}")),
        }
    }
    if go_type(value) == wanted { Ok(value) } else { Err(mismatch(&walked, value, wanted)) }
}

fn warn_of_finalizers(object: &Check, old: Option<&Value>) {
    let held = old.map_or(&[][..], |old| old.list("metadata.finalizers"));
    let added = object.list("metadata.finalizers").iter().filter(|name| !held.contains(name));
    for name in added.map(|name| name.text("")).collect::<BTreeSet<_>>() {
        if object.release().has(Feature::FinalizerWarnings)
            && !name.contains('/')
            && !["orphan", "foregroundDeletion"].contains(&name)
        {
            let hints = name.contains('.') && object.release().has(Feature::FinalizerPathHint);
            let hint = if hints { " including a path (/)" } else { "" };
            object.at("metadata.finalizers").warn(format!(
                "{}: prefer a domain-qualified finalizer name{hint} to avoid accidental conflicts with other finalizer writers",
                quote(name)
            ));
        }
    }
}
