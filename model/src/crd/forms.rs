//! A definition's two forms. v1 says everything per version. v1beta1 says once, under `spec`, what all versions share;
//! so does the real server's internal form, whose paths its messages use.

use crate::Edit;
use crate::value::{Value, json};

/// What versions may share: its name under `spec`, and its name in a version.
const SHARED: [(&str, &str); 4] = [
    ("validation", "schema"),
    ("subresources", "subresources"),
    ("additionalPrinterColumns", "additionalPrinterColumns"),
    ("selectableFields", "selectableFields"),
];

/// Fields of `spec.conversion`, in v1beta1 and in v1.
const CONVERSION: [(&str, &str); 2] =
    [("webhookClientConfig", "webhook.clientConfig"), ("conversionReviewVersions", "webhook.conversionReviewVersions")];

/// Rewrites a v1beta1 definition as v1.
pub fn to_v1(crd: &mut Value) {
    let spec = crd.set("apiVersion", "apiextensions.k8s.io/v1").place("spec");
    if let Some(name) = spec.remove_at("version").filter(|_| spec.list("versions").is_empty()) {
        spec.set("versions", json!([{"name": name, "served": true, "storage": true}]));
    }
    for (shared, own) in SHARED {
        if let Some(value) = spec.remove_at(shared) {
            spec.each("versions[]", |version| _ = version.set(own, value.clone()));
        }
    }
    spec.each("versions[].additionalPrinterColumns[]", |column| rename(column, "JSONPath", "jsonPath"));
    spec.each("conversion", |conversion| CONVERSION.iter().for_each(|(old, new)| rename(conversion, old, new)));
    if spec.has("conversion.webhook") {
        spec.fill("conversion.webhook.conversionReviewVersions", Value::Null);
    }
    if !spec.flag("preserveUnknownFields") {
        spec.remove_at("preserveUnknownFields");
    }
}

/// Rewrites a v1 definition as v1beta1.
pub fn to_v1beta1(crd: &mut Value) {
    let spec = crd.set("apiVersion", "apiextensions.k8s.io/v1beta1").place("spec");
    spec.fill("preserveUnknownFields", false);
    spec.each("versions[].additionalPrinterColumns[]", |column| rename(column, "jsonPath", "JSONPath"));
    spec.each("conversion", |conversion| {
        CONVERSION.iter().for_each(|(old, new)| rename(conversion, new, old));
        conversion.remove_at("webhook");
    });
    let Some(first) = spec.list("versions").first() else { return };
    let name = first["name"].clone();
    spec.set("version", name);
    for (shared, own) in SHARED {
        if spec.list("versions").windows(2).all(|pair| pair[0][own] == pair[1][own]) {
            let taken = spec.list_mut("versions").iter_mut().fold(None, |_, version| version.remove_at(own));
            if let Some(value) = taken {
                spec.set(shared, value);
            }
        }
    }
}

fn rename(value: &mut Value, from: &str, to: &str) {
    if let Some(moved) = value.remove_at(from).filter(|moved| !moved.is_null()) {
        value.set(to, moved);
    }
}
