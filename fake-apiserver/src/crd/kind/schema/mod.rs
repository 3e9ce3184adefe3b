//! The checks of a definition's schemas.

mod defaults;
mod keywords;
mod lists;
mod rules;
mod structural;

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use parking_lot::Mutex;
use reapply_model::value::Value;

pub(super) use self::structural::violations;
use crate::crd::schema::{EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, PRESERVE_UNKNOWN, Schema, VALIDATIONS};
use crate::crd::{apart, format};
use crate::rules::{Check, Edit, Feature, Findings, quote};
use crate::schema::Release;

/// What is asked of the schemas. v1 asks more than v1beta1, but not what the live definition already lacks.
#[derive(Clone, Copy, Hash)]
pub(super) struct Demands {
    present: bool,
    structural: bool,
    known_types: bool,
    allows_defaults: bool,
    has_defaults: bool,
    /// The live definition has the same spec, which met the same demands. Most updates of a large one are like that.
    are_met: bool,
}

impl Demands {
    /// The specs are in the internal form.
    pub(super) fn new(spec: &Value, old: Option<&Value>, is_v1: bool, release: Release) -> Self {
        let has_defaults = |spec: &Value| nodes(spec).any(|node| node.has("default"));
        let has_schemas = |spec: &Value| {
            spec.has("validation.openAPIV3Schema")
                || spec.list("versions").iter().all(|version| version.has("schema.openAPIV3Schema"))
        };
        let is_structural = |schema| structural::violations(&Findings::new(release).on(schema)).is_empty();
        let are_met = release.has(Feature::BetaApisRemoved) && old == Some(spec);
        // Only a release that serves v1beta1 can hold a definition that falls short.
        let old = old.filter(|_| release.lacks(Feature::BetaApisRemoved));
        let allows_defaults = is_v1 || old.is_some_and(has_defaults);
        let has_defaults = spec.flag("preserveUnknownFields") && allows_defaults && has_defaults(spec);
        let extensions = [PRESERVE_UNKNOWN, EMBEDDED, INT_OR_STRING, LIST_TYPE, LIST_KEYS, VALIDATIONS];
        Self {
            present: is_v1 && old.is_none_or(has_schemas),
            structural: !spec.flag("preserveUnknownFields")
                || has_defaults
                || nodes(spec).any(|node| extensions.iter().any(|extension| node.has(extension)))
                || (is_v1 && old.is_none_or(|old| roots(old).all(is_structural))),
            known_types: is_v1 && old.is_none_or(|old| nodes(old).all(keywords::has_known_type)),
            allows_defaults,
            has_defaults,
            are_met,
        }
    }
}

fn roots(spec: &Value) -> impl Iterator<Item = &Value> {
    let own = spec.list("versions").iter().map(|version| version.at("schema.openAPIV3Schema"));
    [spec.at("validation.openAPIV3Schema")].into_iter().chain(own).filter(|schema| schema.is_object())
}

/// Every node of every schema, parents first.
fn nodes(spec: &Value) -> impl Iterator<Item = &Value> {
    let mut pending: Vec<&Value> = roots(spec).collect();
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(structural::single_children(node));
        pending.extend(structural::JUNCTORS.iter().flat_map(|keyword| node.list(keyword)));
        pending.extend(node["properties"].as_object().into_iter().flat_map(|properties| properties.values().rev()));
        Some(node)
    })
}

pub(super) fn validate_presence(spec: &Check, demands: Demands) {
    let prunes = !spec.flag("preserveUnknownFields");
    for version in spec.at("versions").items().filter(|_| !spec.has("validation.openAPIV3Schema")) {
        let schema = version.at("schema.openAPIV3Schema");
        match schema.is_set() {
            false if demands.present => {
                schema.required(spec.release().pick(Feature::TerseRequiredErrors, "", "schemas are required"))
            }
            false if prunes && version.flag("served") => schema.required("because otherwise all fields are pruned"),
            _ => {}
        }
    }
    if demands.has_defaults {
        spec.at("preserveUnknownFields").invalid("must be false in order to use defaults in the schema");
    }
}

/// Checks one `openAPIV3Schema`, unless the same one has passed in this process: tests and `check` write a definition to
/// one server after another, and its versions often share a schema.
pub(super) fn validate(root: &Check, has_status: bool, demands: Demands) {
    const REMEMBERED: usize = 1 << 16;
    static PASSED: LazyLock<Mutex<HashSet<u64>>> = LazyLock::new(Mutex::default);
    if !root.is_set() || demands.are_met {
        return;
    }
    let hasher = PASSED.lock().hasher().clone();
    let key = hasher.hash_one((root.release(), has_status, demands, root.value));
    let has_passed = PASSED.lock().contains(&key);
    if !has_passed && root.passes(|| validate_anew(root, has_status, demands)) {
        let mut passed = PASSED.lock();
        if passed.len() < REMEMBERED {
            passed.insert(key);
        }
    }
}

/// Rules are compiled only if the schema is structural, with valid defaults.
fn validate_anew(root: &Check, has_status: bool, demands: Demands) {
    let before = root.error_count();
    if has_status {
        validate_root_for_status(root);
    }
    root.at("nullable").forbid_if(root.flag("nullable"), "nullable cannot be true at the root");
    let (schema, unsupported) = (Schema::parse_root(root), structural::unsupported_keyword(root));
    let mut is_sound = demands.structural && unsupported.is_none();
    if is_sound {
        let mut errors = structural::violations(root);
        if errors.is_empty() {
            errors = apart::errors_of(root, |root| defaults::validate(root, &schema));
        }
        is_sound = errors.is_empty();
        apart::report(root, errors);
    }
    let faulty = keywords::validate(root, &schema, demands);
    if is_sound {
        rules::compile_all(root, &schema, &faulty);
    }
    if let Some(why) = unsupported.filter(|_| demands.structural && root.error_count() == before) {
        root.invalid_as("", why);
    }
}

/// `status` is validated alone, so nothing at the root may tie it to the rest.
fn validate_root_for_status(root: &Check) {
    const ALLOWED: &str = "Description Type Format Title Maximum ExclusiveMaximum Minimum ExclusiveMinimum MaxLength MinLength Pattern MaxItems MinItems UniqueItems MultipleOf Required Items Properties ExternalDocs Example XPreserveUnknownFields XValidations";
    let is_allowed = |keyword: &str| {
        [PRESERVE_UNKNOWN, VALIDATIONS].contains(&keyword)
            || ALLOWED.split(' ').any(|allowed| allowed.eq_ignore_ascii_case(keyword))
    };
    let kind = root.at("type");
    if !kind.is_zero() && kind.str() != "object" {
        kind.invalid(
            "only \"object\" is allowed as the type at the root of the schema if the status subresource is enabled",
        );
    } else if !root.entries().all(|(keyword, _)| is_allowed(keyword)) {
        let allowed =
            root.release().pick(Feature::ValidationRulesField, ALLOWED, ALLOWED.trim_end_matches(" XValidations"));
        root.invalid(format!(
            "only [{allowed}] fields are allowed at the root of the schema if the status subresource is enabled"
        ));
    }
}

/// Warns of each string format that is new to the definition and will be ignored.
pub(super) fn warn_of_formats(spec: &Check, old: Option<&Value>) {
    fn unknown(spec: &Value) -> Vec<&str> {
        let formats = nodes(spec).filter(|node| node.text("type") == "string").map(|node| node.text("format"));
        formats.filter(|name| !name.is_empty() && format::test(name).is_none()).collect()
    }
    let found = if spec.release().has(Feature::UnknownFormatWarnings) { unknown(spec) } else { Vec::new() };
    let mut known = old.filter(|_| !found.is_empty()).map(unknown).unwrap_or_default();
    for name in found {
        if !known.contains(&name) {
            spec.warn_plainly(format!("unrecognized format {}", quote(name)));
            known.push(name);
        }
    }
}
