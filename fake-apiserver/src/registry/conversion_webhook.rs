//! Having a definition's webhook, or the function that stands in for it, convert an object.

use reapply_model::value::{Value, json};

use super::{Registry, Version};
use crate::crd::Definition;
use crate::rules::{Edit, Status, quote};
use crate::webhooks::{Call, Calls};

const TIMEOUT_SECONDS: u64 = 30;

impl Registry {
    pub(super) fn call_conversion(
        &self,
        object: Value,
        definition: &Definition,
        to: &Version,
    ) -> Result<Value, Status> {
        let name = definition.source.text("metadata.name");
        let from = format!("{}, Kind={}", object.text("apiVersion"), to.resource.kind);
        let mut metadata = object["metadata"].clone();
        let function = self.settings.conversions.iter().find(|(definition, _)| definition == name);
        let converted = match (function, &self.calls) {
            (Some((_, convert)), _) => convert(object, &to.api_version).map_err(|cause| format!("failed: {cause}")),
            (None, Some(calls)) => self.ask_to_convert(calls, object, definition, to),
            (None, None) => {
                return Err(Status::not_implemented(format_args!(
                    "conversion webhooks are not called, and {name} needs one to convert {from} to {}; \
                     turn webhooks on, or register a function with Builder::conversion",
                    to.api_version
                )));
            }
        };
        let mut converted =
            converted.map_err(|why| Status::unexplained(format!("conversion webhook for {from} {why}")))?;
        // It may change no metadata but labels and annotations.
        metadata.copy_from(converted.at("metadata"), "labels").copy_from(converted.at("metadata"), "annotations");
        converted.set("metadata", metadata).set("kind", to.resource.kind.as_str());
        Ok(converted)
    }

    fn ask_to_convert(
        &self,
        calls: &Calls,
        object: Value,
        definition: &Definition,
        to: &Version,
    ) -> Result<Value, String> {
        let webhook = definition.source.at("spec.conversion.webhook");
        let mut versions = webhook.texts("conversionReviewVersions");
        let version = versions.find(|version| ["v1", "v1beta1"].contains(version)).unwrap_or("v1beta1");
        let api_version = format!("apiextensions.k8s.io/{version}");
        let request = json!({"desiredAPIVersion": to.api_version, "objects": [&object]});
        let review = json!({"kind": "ConversionReview", "apiVersion": api_version, "request": request});
        let address = &self.address_of(webhook.at("clientConfig"), TIMEOUT_SECONDS);
        let failed = |why: String| format!("failed: {why}");
        let answer = calls.answer(Call { webhook: String::new(), address, review }).map_err(failed)?;
        let converted = objects_in(&answer.review, (version == "v1").then_some(&answer.uid)).map_err(failed)?;
        let [converted] = converted else { return Err(format!("returned {} objects, expected 1", converted.len())) };
        check_identity(converted, &object, to).map_err(|why| format!("returned invalid object: {why}"))?;
        Ok(converted.clone())
    }
}

/// Only a review of `v1` has to repeat its kind and its `uid`.
fn objects_in<'a>(review: &'a Value, uid: Option<&String>) -> Result<&'a [Value], String> {
    const WANTED: &str = "apiextensions.k8s.io/v1, Kind=ConversionReview";
    let (group, version) = crate::schema::group_version(review.text("apiVersion"));
    let (found, response) = (format!("{group}/{version}, Kind={}", review.text("kind")), review.at("response"));
    match (uid, response.text("result.status"), response.text("result.message")) {
        (Some(_), ..) if found != WANTED => Err(format!("expected webhook response of {WANTED}, got {found}")),
        _ if response.is_null() => Err("no response provided".to_owned()),
        (Some(uid), ..) if uid != response.text("uid") => {
            Err(format!("expected response.uid={}, got {}", quote(uid), quote(response.text("uid"))))
        }
        (_, "Success", _) => Ok(response.list("convertedObjects")),
        (_, status, "") => Err(format!("response.result.status was '{status}', not 'Success'")),
        (.., message) => Err(message.to_owned()),
    }
}

fn check_identity(converted: &Value, original: &Value, to: &Version) -> Result<(), String> {
    for (what, path, wanted) in [("groupVersion", "apiVersion", &to.api_version), ("kind", "kind", &to.resource.kind)] {
        if converted.text(path) != wanted {
            return Err(format!("invalid {what} (expected {wanted}, received {})", converted.text(path)));
        }
    }
    for (what, path) in [("name", "metadata.name"), ("namespace", "metadata.namespace"), ("UID", "metadata.uid")] {
        if converted.text(path) != original.text(path) {
            return Err(format!("must have the same {what}: {} != {}", original.text(path), converted.text(path)));
        }
    }
    Ok(())
}
