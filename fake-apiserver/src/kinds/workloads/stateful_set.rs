//! StatefulSet.

use reapply_model::facts;

use super::controller::{self, CONTAINERS, CONTROLLER, IMAGES, READY, template_warnings};
use crate::kinds::pod::{defaults, equivalent, spec, warnings};
use crate::kinds::prelude::*;
use crate::kinds::storage::claim;
use crate::kinds::validators::label_metadata;

pub(in crate::kinds) const STATEFUL_SET: Kind = Kind {
    default,
    convert,
    create: &[named, spec, template_warnings, spec_warnings],
    update: &[metadata_update, spec, fixed_fields, template_warnings, spec_warnings],
    subresource: &[metadata_update, |object, write| controller::status(object, write, &COUNTS, &BOUNDS)],
    columns: &[NAME, READY, AGE, CONTAINERS.wide(), IMAGES.wide()],
    ..CONTROLLER
};

const RETENTION: &[Rule] = &[IfSet, OneOf(&["Retain", "Delete"])];

const POLICIES: Table = &[
    ("podManagementPolicy", &[With(management_policy)]),
    ("updateStrategy", &[With(strategy)]),
    ("persistentVolumeClaimRetentionPolicy.whenDeleted", RETENTION),
    ("persistentVolumeClaimRetentionPolicy.whenScaled", RETENTION),
];

const NUMBERS: Table =
    &[("replicas", &[NonNegative]), ("minReadySeconds", &[NonNegative]), ("ordinals.start", &[NonNegative])];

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

fn default(object: &mut Value, api: Api) {
    controller::default_selector(object, api);
    let spec = object.place("spec");
    spec.fill("replicas", 1).fill("revisionHistoryLimit", 10).fill_zero("podManagementPolicy", "OrderedReady");
    if api.release.has(Feature::StatefulSetAutoDeletePVC) {
        spec.place("persistentVolumeClaimRetentionPolicy")
            .fill_zero("whenDeleted", "Retain")
            .fill_zero("whenScaled", "Retain");
    }
    default_strategy(spec.place("updateStrategy"), api);
    spec.each("volumeClaimTemplates[]", |template| {
        claim::default_spec(template.place("spec"));
        template.fill_zero("status.phase", "Pending");
        template.each("status.capacity", defaults::round_up).each("status.allocatedResources", defaults::round_up);
        if api.release.has(Feature::TypedClaimTemplates) {
            template.set("apiVersion", "v1").set("kind", "PersistentVolumeClaim");
        } else {
            template.remove_all("", &["apiVersion", "kind"]);
        }
    });
}

/// `status.observedGeneration` is a pointer in `apps/v1beta1` alone.
fn convert(object: &mut Value, _: Api, to: Api) {
    if controller::is_first_beta(to) {
        object.fill("status.observedGeneration", 0);
    } else if object.int("status.observedGeneration") == Some(0) {
        object.remove_at("status.observedGeneration");
    }
}

fn named(object: &Check, write: &Write) {
    match write.api.release.has(Feature::StatefulSetNameAsLabel) {
        true => label_metadata(object, write),
        false => subdomain_metadata(object, write),
    }
}

fn spec_warnings(object: &Check, _: &Write) {
    let (release, limit) = (object.release(), object.at("spec.revisionHistoryLimit"));
    for template in object.at("spec.volumeClaimTemplates").items().filter(|_| release.has(Feature::PodSpecWarnings)) {
        warnings::claim_sizes(&template.holding(&template["spec"]));
    }
    if release.has(Feature::MutableRevisionHistoryLimit) && limit.number() < 0 {
        limit.warn("a negative value retains all historical revisions; a value >= 0 is recommended");
    }
}

/// A strategy that is spelled out as `RollingUpdate` gets no `rollingUpdate`.
fn default_strategy(strategy: &mut Value, api: Api) {
    if controller::is_first_beta(api) {
        strategy.fill_zero("type", "OnDelete");
    } else if !strategy.has("type") {
        strategy.set("type", "RollingUpdate");
        if api.release.lacks(Feature::PartitionKeptWithoutType) || !strategy.has("rollingUpdate") {
            strategy.set("rollingUpdate", json!({}));
        }
    }
    strategy.each("rollingUpdate", |rolling| _ = rolling.fill("partition", 0));
}

fn spec(object: &Check, write: &Write) {
    let (spec, is_new) = (&object.at("spec"), write.old.is_none());
    spec.follow(POLICIES);
    if is_new {
        spec.at("volumeClaimTemplates").obey(&[
            Since(Feature::StatefulSetClaimValidation),
            Each(&[Fields(&[("spec", &[With(claim::validate_spec)])])]),
        ]);
    }
    spec.follow(NUMBERS);
    if is_new {
        spec.at("serviceName").obey(&[Since(Feature::StatefulSetClaimValidation), IfGiven, Text(names::dns_label)]);
    }
    controller::selector(spec, "statefulset");
    if controller::is_usable(&spec["selector"]) {
        controller::selects_template(spec);
        if spec.release().has(Feature::StatefulSetPodSpecValidation) {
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
fn template(spec: &Check) {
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
    completed.remove_all("spec", &["hostname", "subdomain"]);
    completed.set("spec.volumes", claimed.into_iter().chain(own).collect::<Value>());
    spec::template(&template.edited(&completed));
}

fn management_policy(policy: &Check) {
    policy.invalid_if(!matches!(policy.str(), "OrderedReady" | "Parallel"), "must be 'OrderedReady' or 'Parallel'");
}

fn strategy(strategy: &Check) {
    let rolling = strategy.at("rollingUpdate");
    match strategy.text("type") {
        "OnDelete" if rolling.is_set() => rolling.invalid_as(
            go::shown(&rolling, "apps.v1.RollingUpdateStatefulSetStrategy"),
            "only allowed for updateStrategy 'RollingUpdate'",
        ),
        "OnDelete" | "RollingUpdate" => rolling.at("partition").non_negative(),
        _ => strategy.invalid_as(
            go::shown(strategy, "apps.v1.StatefulSetUpdateStrategy"),
            "must be 'RollingUpdate' or 'OnDelete'",
        ),
    }
}

fn fixed_fields(object: &Check, write: &Write) {
    let (spec, old, release) = (&object.at("spec"), &old(write)["spec"], object.release());
    let limit = release.pick(Feature::MutableRevisionHistoryLimit, " 'revisionHistoryLimit',", "");
    let listed = match release.has(Feature::StatefulSetMinReadySeconds) {
        true => &format!(
            "'ordinals', 'template', 'updateStrategy',{limit} 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds'"
        ),
        false => "'template', and 'updateStrategy'",
    };
    let is_fixed = |field| facts::is_immutable("apps", "StatefulSet", &format!("spec.{field}"), release);
    let mut fields = members(spec).chain(members(old)).map(|(field, _)| field);
    if fields.any(|field| !equivalent(&spec[field], &old[field]) && is_fixed(field)) {
        spec.forbidden(format!("updates to statefulset spec for fields other than 'replicas', {listed} are forbidden"));
    }
}
