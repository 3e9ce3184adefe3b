//! Asking one webhook about a request, if it matches.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::admission::attributes::Attributes;
use crate::admission::expressions::{Expressions, View};
use crate::admission::matching;
use crate::admission::prelude::*;
use crate::schema::group_version;
use crate::webhooks::{Address, Answer, Call, Calls};

const V1: &str = "admission.k8s.io/v1";

#[derive(Clone, Copy)]
pub(super) struct Webhook<'a> {
    pub(super) configuration: &'a Value,
    /// Its entry in `webhooks`.
    pub(super) spec: &'a Value,
}

/// A webhook was called, and did not refuse.
#[derive(Default)]
pub(super) struct Heard {
    /// The object as it was sent.
    pub(super) sent: Value,
    /// A JSON patch, or nothing.
    pub(super) patch: Vec<u8>,
}

impl<'a> Webhook<'a> {
    pub(super) fn name(self) -> &'a str {
        self.spec.text("name")
    }

    fn is_mutating(self) -> bool {
        self.configuration.text("kind").starts_with("Mutating")
    }

    fn may_be_ignored(self) -> bool {
        self.spec["failurePolicy"] == "Ignore"
    }

    /// `None` if it is not called.
    pub(super) fn hear(self, request: Attributes) -> Result<Option<Heard>, Status> {
        let cluster = request.write.cluster;
        let Some(version) = matching::version(request, self.spec.list("rules"), self.spec) else { return Ok(None) };
        let view = self.view(request, version);
        let Some(calls) = cluster.admission().calls else {
            // One that cannot be matched would have had a say too.
            if !matches!(view, Ok(None)) {
                self.note_uncalled(request);
            }
            return Ok(None);
        };
        let Some(view) = view? else { return Ok(None) };
        if request.write.dry_run && !["None", "NoneOnDryRun"].contains(&self.spec.text("sideEffects")) {
            return Err(Status::bad_request(format!(
                "admission webhook {} does not support dry run",
                quote(self.name())
            )));
        }
        let config = self.spec.at("clientConfig");
        let service = cluster.get("", "services", config.text("service.namespace"), config.text("service.name"));
        let address = Address::of(config, service, self.spec["timeoutSeconds"].as_u64().unwrap_or(30));
        if address.sockets.is_err() {
            self.note_uncalled(request);
        }
        let (response, heard) = match self.call(calls, &address, request, view) {
            Ok(answered) => answered,
            Err(_) if self.may_be_ignored() => return Ok(Some(Heard::default())),
            Err(why) => return Err(Status::internal(format!("failed calling webhook {}: {why}", quote(self.name())))),
        };
        response.texts("warnings").filter(|text| !text.is_empty()).for_each(|text| cluster.warn(text.to_owned()));
        if response.flag("allowed") { Ok(Some(heard)) } else { Err(self.denial(response.at("status").clone())) }
    }

    /// The request as the webhook would see it, if its selectors and conditions pick it.
    fn view<'r>(self, request: Attributes<'r>, version: &Resource) -> Result<Option<View<'r>>, Status> {
        if !matching::is_selected(request, self.spec)? {
            return Ok(None);
        }
        let view = View::of(request, version).map_err(|status| Status::internal(status.message.clone()))?;
        if self.spec.list("matchConditions").is_empty() {
            return Ok(Some(view));
        }
        let conditions = Expressions::of(self.spec, request.write.api.release);
        match conditions.and_then(|conditions| conditions.conditions_hold(&view, &Value::Null)) {
            Ok(hold) => Ok(hold.then_some(view)),
            Err(_) if self.may_be_ignored() => Ok(None),
            Err(why) => Err(forbidden(request.object, request.write, &why)),
        }
    }

    fn note_uncalled(self, request: Attributes) {
        let names = [self.configuration.text("kind"), self.configuration.text("metadata.name"), self.name()];
        request.write.cluster.admission().uncalled.note(names, || {
            let subject = crate::rules::Subject { name: request.name(), ..request.write.subject(request.object) };
            format!("{} {subject}", request.operation())
        });
    }

    /// The `response`, or why there is none that counts.
    fn call(self, calls: &Calls, address: &Address, request: Attributes, view: View) -> Result<(Value, Heard), String> {
        let version = self.spec.texts("admissionReviewVersions").find(|version| ["v1", "v1beta1"].contains(version));
        let api_version = format!("admission.k8s.io/{}", version.unwrap_or("v1beta1"));
        let View { objects, request: mut asked, .. } = view;
        for ((field, object), managers) in ["object", "oldObject"].into_iter().zip(objects).zip(request.write.managers)
        {
            let sent = asked.place(field);
            *sent = object.into_owned();
            if let Some(managers) = managers.filter(|managers| !managers.is_empty() && !sent.is_null()) {
                sent.set("metadata.managedFields", managers.to_value());
            }
        }
        let sent = asked["object"].clone();
        let review = json!({"kind": "AdmissionReview", "apiVersion": api_version, "request": asked});
        let webhook =
            [self.configuration.text("kind"), self.configuration.text("metadata.name"), self.name()].join("/");
        let answer =
            calls.answer(Call { webhook, address, review }).map_err(|why| format!("failed to call webhook: {why}"))?;
        let patch = self
            .check(&answer, api_version == V1)
            .map_err(|why| format!("received invalid webhook response: {why}"))?;
        Ok((answer.review["response"].clone(), Heard { sent, patch }))
    }

    /// Gives the patch. A review of `v1beta1` is taken on trust.
    fn check(self, Answer { uid, review }: &Answer, is_v1: bool) -> Result<Vec<u8>, String> {
        let (group, version) = group_version(review.text("apiVersion"));
        let (found, wanted) =
            (format!("{group}/{version}, Kind={}", review.text("kind")), format!("{V1}, Kind=AdmissionReview"));
        let response = review.at("response");
        let patch = STANDARD.decode(response.text("patch")).map_err(|error| format!("response.patch: {error}"))?;
        let fault = match (!patch.is_empty(), response.has("patchType")) {
            _ if response.is_null() => "webhook response was absent".to_owned(),
            _ if !is_v1 => return Ok(patch),
            _ if response.text("uid") != uid => {
                format!("expected response.uid={}, got {}", quote(uid), quote(response.text("uid")))
            }
            _ if found != wanted => format!("expected webhook response of {wanted}, got {found}"),
            (true, _) if !self.is_mutating() => "validating webhook may not return response.patch".to_owned(),
            (_, true) if !self.is_mutating() => "validating webhook may not return response.patchType".to_owned(),
            (true, false) => "webhook returned response.patch but not response.patchType".to_owned(),
            (false, true) => "webhook returned response.patchType but not response.patch".to_owned(),
            (true, true) if response["patchType"] != "JSONPatch" => {
                format!("unsupported patch type {}", response["patchType"])
            }
            _ => return Ok(patch),
        };
        Err(fault)
    }

    /// The webhook's own `status`, with its name and a code that is an error's.
    fn denial(self, mut status: Value) -> Status {
        let denied = format!("admission webhook {} denied the request", quote(self.name()));
        let message = match (status.text("message"), status.text("reason")) {
            ("", "") => format!("{denied} without explanation"),
            ("", why) | (why, _) => format!("{denied}: {why}"),
        };
        let code = status.int("code").filter(|code| (400..1000).contains(code)).unwrap_or(400);
        Status::relayed(status.set("message", message).set("code", code).take())
    }
}
