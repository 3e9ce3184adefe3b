//! What the kinds with a selector and a pod template share.

use serde_json::Value;

use crate::kinds::pod::rule::{Follow, Rule::*, members};
use crate::kinds::pod::{defaults, equivalent, gates, go_value, init_annotations, warnings};
use crate::rules::selector::{self, Selector};
use crate::rules::table::{column, name_column, wide};
use crate::rules::{Api, Check, Column, Edit, Facts, Findings, NameRule, Scale, Status, Write, is_zero, metadata};
use crate::schema::Release;

pub(super) const TEMPLATE: &str = "spec.template";

/// Whether this is `extensions/v1beta1` or `apps/v1beta1`, where selectors are defaulted and may change.
pub(super) fn is_first_beta(api: Api<'_>) -> bool {
    api.resource.version == "v1beta1"
}

pub(super) fn facts(api: Api<'_>) -> Facts {
    Facts { generation: &["spec"], orphans_by_default: api.resource.version != "v1", ..Facts::USUAL }
}

pub(super) fn default(object: &mut Value, api: Api<'_>) {
    defaults::template(object.place(TEMPLATE), api);
    if is_first_beta(api) {
        inherit_labels(object, "metadata.labels");
        if !object.has("spec.selector") {
            inherit_labels(object, "spec.selector.matchLabels");
        }
    }
}

/// Gives `path` the template's labels, if it has none.
pub(super) fn inherit_labels(object: &mut Value, path: &str) {
    let labels = object.at("spec.template.metadata.labels");
    if is_zero(object.at(path)) && !is_zero(labels) {
        let labels = labels.clone();
        object.set(path, labels);
    }
}

pub(super) fn admit(object: &Value, write: &Write<'_>) -> Result<(), Status> {
    init_annotations::refuse_unreadable(object.at(TEMPLATE), write.api)
}

pub(super) fn drop_gated(object: &mut Value, write: &Write<'_>) {
    object.each(TEMPLATE, |template| gates::template(template, write.api.release));
}

pub(super) fn changes_spec(object: &Value, old: &Value) -> bool {
    !equivalent(&object["spec"], &old["spec"])
}

/// Runs `check` as often as the real server does, which repeats its errors among a refusal's causes. With `again`, an
/// update is first validated as if it were new.
pub(super) fn validate(object: &Check<'_>, write: &Write<'_>, name: NameRule, again: bool, check: impl Fn()) {
    let metadata = object.at("metadata");
    let is_valid = (write.old.is_none() || again)
        && object.passes(|| {
            metadata::validate(&metadata, true, name);
            check();
        });
    if let Some(old) = write.old {
        metadata::validate_update(&metadata, &old["metadata"]);
        if !is_valid {
            check();
        }
    }
}

/// Warns about a new object, or a changed spec.
pub(super) fn warn(object: &Check<'_>, write: &Write<'_>, template: &str) {
    if write.old.is_none_or(|old| changes_spec(object, old)) {
        warnings::template(&object.at(template));
    }
}

pub(super) fn warn_about_name(object: &Check<'_>, write: &Write<'_>) {
    if write.old.is_none() {
        warnings::name(object, "Pod names and hostnames");
    }
}

pub(super) fn refuse_selector(selector: &Check<'_>, why: &str) {
    selector.invalid_as(selector::shown(selector, selector.release()), why);
}

/// Whether a selector can be evaluated. This asks more of its values than validation did before 1.27.
pub(super) fn is_usable(selector: &Value) -> bool {
    let findings = Findings::new(Release(34));
    let cursor = findings.on(selector);
    cursor.passes(|| selector::validate(&cursor))
}

/// A selector that must be there and select something. `called` is the kind, as the message spells it.
pub(super) fn selector(spec: &Check<'_>, called: &str) {
    let selector = spec.at("selector");
    selector.obey(&[Present(""), With(selector::validate)]);
    if selector.is_set() && selector.is_zero() {
        refuse_selector(&selector, &format!("empty selector is invalid for {called}"));
    }
}

pub(super) fn selects_template(spec: &Check<'_>) {
    let labels = spec.at("template.metadata.labels");
    if !Selector::of(&spec["selector"]).matches(&labels) {
        labels.invalid_as(go_value::labels(&labels), "`selector` does not match template `labels`");
    }
}

/// The pods of `kind` are meant to run for good.
pub(super) fn keeps_running(spec: &Check<'_>, kind: &str) {
    let why = format!("activeDeadlineSeconds in {kind} is not Supported");
    spec.at("template.spec.restartPolicy").one_of(&["Always"]);
    spec.forbid("template.spec.activeDeadlineSeconds", &why);
}

pub(super) fn fixed_selector(object: &Check<'_>, write: &Write<'_>) {
    let selector = object.at("spec.selector");
    if !is_first_beta(write.api) && write.old.is_some_and(|old| old.at("spec.selector") != selector.value) {
        refuse_selector(&selector, "field is immutable");
    }
}

/// A status whose `counts` are not negative, and in which the first of each of `bounds` is at most the second.
pub(super) fn status(object: &Check<'_>, old: &Value, counts: &[&str], bounds: &[(&str, &str)]) {
    metadata::validate_update(&object.at("metadata"), &old["metadata"]);
    let status = object.at("status");
    counts.iter().for_each(|count| status.at(count).non_negative());
    for (part, whole) in bounds {
        let (count, name) = (status.at(part), whole.trim_start_matches("status."));
        if count.number() > status.at(name).number() {
            count.invalid_as(count.number(), format!("cannot be greater than {whole}"));
        }
    }
    let collisions = status.at("collisionCount");
    if old.int("status.collisionCount").is_some_and(|old| collisions.as_i64().is_none_or(|new| new < old)) {
        collisions.invalid_as(collisions.number(), "cannot be decremented");
    }
}

pub(super) fn scale(object: &Value) -> Scale {
    Scale {
        replicas: object.int("spec.replicas"),
        current: object.int("status.replicas").unwrap_or_default(),
        selector: Selector::of(object.at("spec.selector")).to_string(),
    }
}

/// The name, `own` columns as names and types, the age, and the wide columns that [`row`] fills.
pub(super) fn columns(own: &[(&str, &str)]) -> Vec<Column> {
    let own = own.iter().chain(&[("Age", "string")]).map(|(name, kind)| column(name, kind));
    let template = ["Containers", "Images", "Selector"].map(|name| wide(name, "string"));
    [name_column()].into_iter().chain(own).chain(template).collect()
}

/// `spec` holds the template and the selector.
pub(super) fn row(object: &Value, spec: &str, now: i64, own: Vec<Value>) -> Vec<Value> {
    let age = crate::rules::table::age(object.text("metadata.creationTimestamp"), now);
    let selector = match object.at(spec).at("selector") {
        labels if object["kind"] == "ReplicationController" => label_cell(labels),
        selector if !is_usable(selector) => "<error>".into(),
        selector => or_none(Selector::of(selector).to_string()),
    };
    let start = [object.text("metadata.name").into()].into_iter().chain(own).chain([age.into()]);
    start.chain(container_cells(object.at(spec).at("template"))).chain([selector]).collect()
}

/// The names of a template's containers, and their images.
pub(super) fn container_cells(template: &Value) -> [Value; 2] {
    let containers = template.list("spec.containers");
    ["name", "image"].map(|field| containers.iter().map(|one| one.text(field)).collect::<Vec<_>>().join(",").into())
}

pub(super) fn label_cell(labels: &Value) -> Value {
    or_none(label_list(labels))
}

pub(super) fn label_list(labels: &Value) -> String {
    members(labels).map(|(key, value)| format!("{key}={}", value.text(""))).collect::<Vec<_>>().join(",")
}

fn or_none(text: String) -> Value {
    if text.is_empty() { "<none>".into() } else { text.into() }
}

/// The numbers at these paths.
pub(super) fn counts(object: &Value, paths: &[&str]) -> Vec<Value> {
    paths.iter().map(|path| object.int(path).unwrap_or_default().into()).collect()
}

/// `2/3`.
pub(super) fn ready_cell(object: &Value) -> Value {
    let [ready, wanted] = ["status.readyReplicas", "spec.replicas"].map(|path| object.int(path).unwrap_or_default());
    format!("{ready}/{wanted}").into()
}
