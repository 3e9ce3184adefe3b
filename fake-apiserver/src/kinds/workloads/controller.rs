//! What the kinds with a selector and a pod template share.

use crate::kinds::kind::Scale;
use crate::kinds::pod::{changes_spec, warnings};
use crate::kinds::prelude::*;
use crate::kinds::print;
use crate::rules::errors_in;
use crate::rules::selector::Selector;
use crate::schema::Profile;

pub(super) const TEMPLATE: &str = "spec.template";

/// Whether this is `extensions/v1beta1` or `apps/v1beta1`, where selectors are defaulted and may change.
pub(super) fn is_first_beta(api: Api) -> bool {
    api.resource.version == "v1beta1"
}

/// What the kinds of the `apps` group have in common.
pub(super) const CONTROLLER: Kind = Kind {
    strategy: Strategy {
        generation: Generation::By(changes_spec),
        orphans_in: &["v1beta1", "v1beta2"],
        ..Strategy::USUAL
    },
    pod_template: Some(TEMPLATE),
    scale: |object, _| Ok(scale(object)),
    ..Kind::PLAIN
};

pub(super) const CONTAINERS: Column = column("Containers", Cell::Versioned(|it, api, _| containers(it, api, "name")));
pub(super) const IMAGES: Column = column("Images", Cell::Versioned(|it, api, _| containers(it, api, "image")));
pub(super) const SELECTOR: Column = column("Selector", Cell::From(|it| selector_cell(it.at("spec.selector")))).wide();
pub(super) const READY: Column = column("Ready", Cell::From(ready));

pub(super) fn default_selector(object: &mut Value, api: Api) {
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

pub(super) fn template_warnings(object: &Check, write: &Write) {
    let kind = write.api.kind;
    let is_new = write.old.is_none_or(|old| kind.strategy.generation.is_raised(object, old, write));
    kind.pod_template.filter(|_| is_new).inspect(|path| warnings::template(&object.at(path)));
}

pub(super) fn name_warning(object: &Check, _: &Write) {
    warnings::name(object, "Pod names and hostnames");
}

pub(super) fn refuse_selector(selector: &Check, why: &str) {
    selector.invalid_as(go::selector(selector), why);
}

/// Whether a selector can be evaluated. This asks more of its values than validation did before 1.27.
pub(super) fn is_usable(selector: &Value) -> bool {
    errors_in(selector, Profile::latest().release(), selector::validate).is_empty()
}

/// A selector that must be there and select something. `called` is the kind, as the message spells it.
pub(super) fn selector(spec: &Check, called: &str) {
    let selector = spec.at("selector");
    selector.obey(&[Present(""), With(selector::validate)]);
    if selector.is_set() && selector.is_zero() {
        refuse_selector(&selector, &format!("empty selector is invalid for {called}"));
    }
}

pub(super) fn selects_template(spec: &Check) {
    let labels = spec.at("template.metadata.labels");
    if !Selector::of(&spec["selector"]).matches(&labels) {
        labels.invalid_as(go::labels(&labels), "`selector` does not match template `labels`");
    }
}

/// The pods of `kind` are meant to run for good.
pub(super) fn keeps_running(spec: &Check, kind: &str) {
    let why = format!("activeDeadlineSeconds in {kind} is not Supported");
    spec.at("template.spec.restartPolicy").one_of(&["Always"]);
    spec.forbid("template.spec.activeDeadlineSeconds", &why);
}

pub(super) fn fixed_selector(object: &Check, write: &Write) {
    let selector = object.at("spec.selector");
    if !is_first_beta(write.api) && write.old.is_some_and(|old| old.at("spec.selector") != selector.value) {
        refuse_selector(&selector, "field is immutable");
    }
}

/// A status whose `counts` are not negative, and in which the first of each of `bounds` is at most the second.
pub(super) fn status(object: &Check, write: &Write, counts: &[&str], bounds: &[(&str, &str)]) {
    let status = object.at("status");
    counts.iter().for_each(|count| status.at(count).non_negative());
    for (part, whole) in bounds {
        let (count, name) = (status.at(part), whole.trim_start_matches("status."));
        if count.number() > status.at(name).number() {
            count.invalid_as(count.number(), format!("cannot be greater than {whole}"));
        }
    }
    let collisions = status.at("collisionCount");
    if old(write).int("status.collisionCount").is_some_and(|old| collisions.as_i64().is_none_or(|new| new < old)) {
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

fn containers(object: &Value, api: Api, field: &str) -> Value {
    let template = object.at(api.kind.pod_template.unwrap_or_default());
    commas(template.list("spec.containers").iter().map(|container| container.text(field))).into()
}

pub(super) fn selector_cell(selector: &Value) -> String {
    if is_usable(selector) { print::selector(selector) } else { "<error>".to_owned() }
}

fn ready(object: &Value) -> String {
    let [ready, wanted] = ["status.readyReplicas", "spec.replicas"].map(|path| object.int(path).unwrap_or_default());
    format!("{ready}/{wanted}")
}
