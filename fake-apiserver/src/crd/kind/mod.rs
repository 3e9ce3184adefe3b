//! The rules of the CustomResourceDefinition kind itself.

mod schema;
mod serving;
mod settle;
mod validate;

use reapply_model::crd::{to_v1, to_v1beta1};
use serde_json::{Value, json};

pub(crate) use self::settle::{set_condition, settle};
use crate::rules::{Api, Check, Edit, Facts, Rules, Status, Write};

/// The rules of a kind in `apiextensions.k8s.io`.
pub(crate) fn rules(group: &str, kind: &str) -> Option<&'static dyn Rules> {
    (group == "apiextensions.k8s.io" && kind == "CustomResourceDefinition").then_some(&CustomResourceDefinition)
}

struct CustomResourceDefinition;

impl Rules for CustomResourceDefinition {
    fn facts(&self, _api: Api<'_>) -> Facts {
        Facts { generation: &["spec"], unconditional_update: false, ..Facts::USUAL }
    }

    fn default(&self, crd: &mut Value, api: Api<'_>) {
        let spec = crd.place("spec");
        let kind = spec.text("names.kind").to_owned();
        if !kind.is_empty() {
            spec.fill_zero("names.singular", kind.to_lowercase()).fill_zero("names.listKind", kind + "List");
        }
        spec.fill("conversion", json!({"strategy": "None"}));
        for client in ["conversion.webhook.clientConfig.service", "conversion.webhookClientConfig.service"] {
            spec.each(client, |service| _ = service.fill("port", 443));
        }
        if api.resource.version == "v1beta1" {
            default_v1beta1(spec);
        }
        if crd.list("status.storedVersions").is_empty() {
            record_storage_version(crd);
        }
    }

    fn convert(&self, crd: &mut Value, from: Api<'_>, to: Api<'_>) -> Result<(), Status> {
        match (from.resource.version.as_str(), to.resource.version.as_str()) {
            ("v1beta1", "v1") => to_v1(crd),
            ("v1", "v1beta1") => to_v1beta1(crd),
            _ => {}
        }
        Ok(())
    }

    fn prepare(&self, crd: &mut Value, write: &Write<'_>) -> Result<(), Status> {
        if write.old.is_none() {
            crd.set("status", json!({"acceptedNames": {"kind": "", "plural": ""}, "conditions": null}));
        }
        if write.subresource.is_empty() {
            record_storage_version(crd);
        }
        Ok(())
    }

    fn validate(&self, crd: &Check<'_>, write: &Write<'_>) {
        validate::validate(crd, write);
    }
}

fn default_v1beta1(spec: &mut Value) {
    spec.fill_zero("scope", "Namespaced").fill("preserveUnknownFields", true);
    match (spec.list("versions").first(), spec.text("version")) {
        (None, "") => {}
        (None, name) => {
            let versions = json!([{"name": name, "served": true, "storage": true}]);
            spec.set("versions", versions);
        }
        (Some(first), _) => {
            let name = first["name"].clone();
            spec.fill_zero("version", name);
        }
    }
    if spec.text("conversion.strategy") == "Webhook" {
        spec.fill_zero("conversion.conversionReviewVersions", json!(["v1beta1"]));
    }
}

fn record_storage_version(crd: &mut Value) {
    let Some(storage) = crd.list("spec.versions").iter().find(|version| version.flag("storage")) else { return };
    let mut stored = crd.list("status.storedVersions").to_vec();
    if !stored.contains(&storage["name"]) {
        stored.push(storage["name"].clone());
        crd.set("status.storedVersions", stored);
    }
}
