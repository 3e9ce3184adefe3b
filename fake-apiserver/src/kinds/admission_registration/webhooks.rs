//! MutatingWebhookConfiguration and ValidatingWebhookConfiguration.

use super::matching;
use crate::kinds::prelude::*;
use crate::kinds::validators::lenient_metadata;
use crate::rules::webhook;

pub(in crate::kinds) const WEBHOOKS: Kind = Kind {
    strategy: Strategy { generation: Generation::Exactly("webhooks"), unconditional_update: false, ..Strategy::USUAL },
    default,
    create: &[lenient_metadata, webhooks],
    update: &[lenient_metadata, webhooks],
    columns: &[NAME, column("Webhooks", Cell::Count("webhooks")).of("integer"), AGE],
    ..Kind::PLAIN
};

fn default(configuration: &mut Value, api: Api) {
    for hook in configuration.list_mut("webhooks") {
        if api.resource.version == "v1beta1" {
            hook.fill("failurePolicy", "Ignore").fill("matchPolicy", "Exact").fill("timeoutSeconds", 30);
            hook.fill("sideEffects", "Unknown").fill_zero("admissionReviewVersions", ["v1beta1"]);
        }
        hook.fill("failurePolicy", "Fail").fill("matchPolicy", "Equivalent").fill("timeoutSeconds", 10);
        hook.fill("namespaceSelector", json!({})).fill("objectSelector", json!({}));
        hook.each("rules[]", |rule| _ = rule.fill("scope", "*"));
        hook.each("clientConfig.service", |service| _ = service.fill("port", 443));
        if api.resource.kind.starts_with("Mutating") {
            hook.fill("reinvocationPolicy", "Never");
        }
    }
}

fn webhooks(configuration: &Check, write: &Write) {
    let (stable, mut seen) = (write.api.resource.version == "v1", HashSet::new());
    for hook in configuration.at("webhooks").items() {
        let name = hook.at("name");
        name.obey(&[Required, Text(names::dns_subdomain)]);
        let short = names::dns_subdomain(name.str(), name.release()).is_empty() && name.str().split('.').count() < 3;
        name.invalid_if(short, "should be a domain with at least three segments separated by dots");
        hook.at("rules").items().for_each(|rule| matching::rule(&rule));
        hook.at("failurePolicy").one_of(&["Fail", "Ignore"]);
        hook.at("matchPolicy").one_of(&["Equivalent", "Exact"]);
        let effects: &[&str] =
            if stable { &["None", "NoneOnDryRun"] } else { &["None", "NoneOnDryRun", "Some", "Unknown"] };
        match hook.at("sideEffects") {
            stated if stated.is_set() => stated.one_of(effects),
            stated => stated.required(format!("must specify one of {}", effects.join(", "))),
        }
        let timeout = hook.at("timeoutSeconds");
        timeout.invalid_if(!(1..=30).contains(&timeout.number()), "the timeout value must be between 1 and 30 seconds");
        hook.follow(&[
            ("namespaceSelector", &[With(selector::validate)]),
            ("objectSelector", &[With(selector::validate)]),
            ("reinvocationPolicy", &[IfSet, OneOf(&["IfNeeded", "Never"])]),
            ("clientConfig", &[With(webhook::client)]),
            ("matchConditions", &[With(|conditions| matching::conditions(conditions, false))]),
        ]);
        let versions = hook.at("admissionReviewVersions");
        if versions.require_as("must specify one of v1, v1beta1") {
            webhook::review_versions(&versions, &["v1", "v1beta1"]);
        }
        if stable && !name.is_zero() {
            name.distinct(&mut seen);
        }
    }
}
