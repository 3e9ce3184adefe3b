//! CustomResourceDefinition.

use reapply_model::crd::{to_v1, to_v1beta1};

use crate::crd;
use crate::kinds::fields::include;
use crate::kinds::prelude::*;

pub(in crate::kinds) const DEFINITION: Kind = Kind {
    strategy: Strategy { unconditional_update: false, ..GENERATIONS },
    default,
    convert: |definition, _, to| if to.resource.version == "v1" { to_v1(definition) } else { to_v1beta1(definition) },
    prepare,
    create: &[whole],
    update: &[whole],
    subresource: &[whole],
    claims: crd::claims,
    ..Kind::PLAIN
};

fn default(crd: &mut Value, api: Api) {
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

fn prepare(crd: &mut Value, write: &Write) -> Result<(), Status> {
    if write.old.is_none() {
        crd.set("status", json!({"acceptedNames": {"kind": "", "plural": ""}, "conditions": null}));
    }
    if write.subresource.is_none() {
        record_storage_version(crd);
    }
    Ok(())
}

fn whole(definition: &Check, write: &Write) {
    crd::validate(definition, write.old, write.is_to_status());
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
    let name = storage["name"].clone();
    include(crd, "status.storedVersions", name);
}
