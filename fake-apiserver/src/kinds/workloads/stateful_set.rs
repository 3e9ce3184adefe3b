//! StatefulSet.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::controller::{self, TEMPLATE};
use crate::kinds::pod::rule::{Follow, Rule, Rule::*, Table};
use crate::kinds::pod::{defaults, equivalent, go_value, spec, warnings};
use crate::kinds::storage::claim;
use crate::rules::{Api, Check, Column, Edit, Facts, Rules, Scale, Status, Write, metadata, names};

pub(super) struct StatefulSet;

const RETENTION: &[Rule] = &[IfSet, OneOf(&["Retain", "Delete"])];

const POLICIES: Table = &[
    ("podManagementPolicy", &[With(management_policy)]),
    ("updateStrategy", &[With(strategy)]),
    ("persistentVolumeClaimRetentionPolicy.whenDeleted", RETENTION),
    ("persistentVolumeClaimRetentionPolicy.whenScaled", RETENTION),
];

const NUMBERS: Table =
    &[("replicas", &[NonNegative]), ("minReadySeconds", &[NonNegative]), ("ordinals.start", &[NonNegative])];

const MUTABLE: [&str; 7] = [
    "replicas",
    "ordinals",
    "template",
    "updateStrategy",
    "persistentVolumeClaimRetentionPolicy",
    "minReadySeconds",
    "revisionHistoryLimit",
];

const COUNTS: [&str; 7] = [
    "replicas",
    "readyReplicas",
    "currentReplicas",
    "updatedReplicas",
    "availableReplicas",
    "observedGeneration",
    "collisionCount",
];

const BOUNDS: [(&str, &str); 5] = [
    ("readyReplicas", "status.replicas"),
    ("currentReplicas", "status.replicas"),
    ("updatedReplicas", "status.replicas"),
    ("availableReplicas", "status.replicas"),
    ("availableReplicas", "status.readyReplicas"),
];

impl Rules for StatefulSet {
    fn facts(&self, api: Api<'_>) -> Facts {
        controller::facts(api)
    }

    fn default(&self, object: &mut Value, api: Api<'_>) {
        controller::default(object, api);
        let spec = object.place("spec");
        spec.fill("replicas", 1).fill("revisionHistoryLimit", 10).fill_zero("podManagementPolicy", "OrderedReady");
        if api.release.since(27) {
            spec.place("persistentVolumeClaimRetentionPolicy")
                .fill_zero("whenDeleted", "Retain")
                .fill_zero("whenScaled", "Retain");
        }
        default_strategy(spec.place("updateStrategy"), api);
        spec.each("volumeClaimTemplates[]", |template| {
            claim::default_spec(template.place("spec"));
            template.fill_zero("status.phase", "Pending");
            template.each("status.capacity", defaults::round_up).each("status.allocatedResources", defaults::round_up);
            if api.release.since(17) {
                template.set("apiVersion", "v1").set("kind", "PersistentVolumeClaim");
            } else {
                template.copy_from(&Value::Null, "apiVersion").copy_from(&Value::Null, "kind");
            }
        });
    }

    /// `status.observedGeneration` is a pointer in `apps/v1beta1` alone.
    fn convert(&self, object: &mut Value, _: Api<'_>, to: Api<'_>) -> Result<(), Status> {
        if controller::is_first_beta(to) {
            object.fill("status.observedGeneration", 0);
        } else if object.int("status.observedGeneration") == Some(0) {
            object.remove_at("status.observedGeneration");
        }
        Ok(())
    }

    fn admit(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        controller::admit(object, write)
    }

    fn prepare(&self, object: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        controller::drop_gated(object, write);
        object.remove_at("spec.updateStrategy.rollingUpdate.maxUnavailable");
        Ok(())
    }

    fn changes_generation(&self, object: &Value, old: &Value, _: Api<'_>) -> bool {
        controller::changes_spec(object, old)
    }

    fn validate(&self, object: &Check<'_>, write: &Write<'_>) {
        let (spec, release) = (object.at("spec"), write.api.release);
        match (write.old, write.subresource) {
            (Some(old), "status") => return controller::status(object, old, &COUNTS, &BOUNDS),
            (Some(old), _) => {
                metadata::validate_update(&object.at("metadata"), &old["metadata"]);
                validate_spec(&spec, false);
                fixed_fields(&spec, &old["spec"]);
            }
            (None, _) => {
                let name = if release.since(26) { names::DNS_LABEL } else { names::DNS_SUBDOMAIN };
                metadata::validate(&object.at("metadata"), true, name);
                validate_spec(&spec, true);
            }
        }
        controller::warn(object, write, TEMPLATE);
        if release.since(22) {
            spec.at("volumeClaimTemplates")
                .items()
                .for_each(|template| warnings::claim_sizes(&template.holding(&template["spec"])));
        }
        if release.since(33) && spec.at("revisionHistoryLimit").number() < 0 {
            spec.at("revisionHistoryLimit")
                .warn("a negative value retains all historical revisions; a value >= 0 is recommended");
        }
    }

    fn scale(&self, object: &Value) -> Result<Scale, Status> {
        Ok(controller::scale(object))
    }

    fn columns(&self, _: Api<'_>) -> Vec<Column> {
        without_selector(controller::columns(&[("Ready", "string")]))
    }

    fn cells(&self, object: &Value, _: Api<'_>, now: i64) -> Vec<Value> {
        without_selector(controller::row(object, "spec", now, vec![controller::ready_cell(object)]))
    }
}

fn without_selector<T>(mut row: Vec<T>) -> Vec<T> {
    row.pop();
    row
}

/// A strategy that is spelled out as `RollingUpdate` gets no `rollingUpdate`.
fn default_strategy(strategy: &mut Value, api: Api<'_>) {
    if controller::is_first_beta(api) {
        strategy.fill_zero("type", "OnDelete");
    } else if !strategy.has("type") {
        strategy.set("type", "RollingUpdate");
        if api.release.before(21) || !strategy.has("rollingUpdate") {
            strategy.set("rollingUpdate", json!({}));
        }
    }
    strategy.each("rollingUpdate", |rolling| _ = rolling.fill("partition", 0));
}

fn validate_spec(spec: &Check<'_>, is_new: bool) {
    spec.follow(POLICIES);
    if is_new {
        spec.at("volumeClaimTemplates").obey(&[Since(33), Each(&[Fields(&[("spec", &[With(claim::validate_spec)])])])]);
    }
    spec.follow(NUMBERS);
    if is_new {
        spec.at("serviceName").obey(&[Since(33), IfGiven, Text(names::dns_label)]);
    }
    controller::selector(spec, "statefulset");
    if controller::is_usable(&spec["selector"]) {
        controller::selects_template(spec);
        if spec.release().since(34) {
            template(spec);
        }
        spec::template_metadata(&spec.at("template"));
    } else {
        controller::refuse_selector(&spec.at("selector"), "");
    }
    controller::keeps_running(spec, "StatefulSet");
}

/// The template is checked as the controller would use it: with a volume for each claim template, and with a host name
/// and a subdomain of its own making.
fn template(spec: &Check<'_>) {
    let template = spec.at("template");

    let claims = spec.list("volumeClaimTemplates");
    if claims.is_empty() && !template.has("spec.hostname") && !template.has("spec.subdomain") {
        return spec::template(&template);
    }
    let mut names = HashSet::new();
    let claimed = claims.iter().map(|claim| claim.text("metadata.name")).filter(|name| names.insert(*name));
    let claimed: Vec<_> =
        claimed.map(|name| json!({"name": name, "persistentVolumeClaim": {"claimName": name}})).collect();
    let own = template.list("spec.volumes").iter().filter(|volume| !names.contains(volume.text("name"))).cloned();
    let mut completed = template.value.clone();
    completed.remove_at("spec.hostname");
    completed.remove_at("spec.subdomain");
    completed.set("spec.volumes", claimed.into_iter().chain(own).collect::<Value>());
    spec::template(&template.holding(&completed));
}

fn management_policy(policy: &Check<'_>) {
    if !matches!(policy.str(), "OrderedReady" | "Parallel") {
        policy.invalid("must be 'OrderedReady' or 'Parallel'");
    }
}

fn strategy(strategy: &Check<'_>) {
    let rolling = strategy.at("rollingUpdate");
    match strategy.text("type") {
        "OnDelete" if rolling.is_set() => rolling.invalid_as(
            go_value::shown(&rolling, "apps.v1.RollingUpdateStatefulSetStrategy"),
            "only allowed for updateStrategy 'RollingUpdate'",
        ),
        "OnDelete" | "RollingUpdate" => rolling.at("partition").non_negative(),
        _ => strategy.invalid_as(
            go_value::shown(strategy, "apps.v1.StatefulSetUpdateStrategy"),
            "must be 'RollingUpdate' or 'OnDelete'",
        ),
    }
}

fn fixed_fields(spec: &Check<'_>, old: &Value) {
    let (mutable, listed): (&[&str], _) = match spec.release().0 {
        ..22 => (&["replicas", "template", "updateStrategy"], "'replicas', 'template', and 'updateStrategy'"),
        22..33 => (
            &MUTABLE[..6],
            "'replicas', 'ordinals', 'template', 'updateStrategy', 'persistentVolumeClaimRetentionPolicy' and \
             'minReadySeconds'",
        ),
        _ => (
            &MUTABLE,
            "'replicas', 'ordinals', 'template', 'updateStrategy', 'revisionHistoryLimit', \
             'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds'",
        ),
    };
    let mut fields = [spec.value, old].into_iter().filter_map(Value::as_object).flat_map(|spec| spec.keys());
    if fields.any(|field| !mutable.contains(&field.as_str()) && !equivalent(&spec[field], &old[field])) {
        spec.forbidden(format!("updates to statefulset spec for fields other than {listed} are forbidden"));
    }
}
