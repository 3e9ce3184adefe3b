//! The `token` subresource of a service account.

use std::sync::Arc;

use reapply_model::value::{Value, json};

use super::proposal::place_in_namespace;
use super::{Registry, Target, WriteOptions, Written, timestamp};
use crate::admission::{self, Operation};
use crate::identity::Authenticator;
use crate::kinds::{Cluster, User};
use crate::rules::{Edit, Feature, Status, Subject, quote, vet};

const LIFETIME: &str = "spec.expirationSeconds";

impl Registry {
    pub(crate) fn authenticator(&self) -> Authenticator<'_> {
        let known = self.caller.known_tokens.as_deref().map_or(&[][..], Vec::as_slice);
        Authenticator { cluster: self, issuer: &self.settings.issuer, known, now: self.seconds() }
    }

    /// Answers a decoded `TokenRequest` for the account `target`.
    pub(super) fn issue_token(
        &self,
        target: &Target,
        mut body: Value,
        options: &WriteOptions,
    ) -> Result<Written, Status> {
        body.fill(LIFETIME, 3600);
        place_in_namespace(&mut body, target)?;
        let of_request = Target { served: self.body_version(target), ..target.clone() };
        let mut request = self.own(&of_request, None, (body, &Default::default()), &options.manager);
        let body = &mut request.body;
        vet(request_subject(&target.name), body, self.release(), |request| {
            let name = request.at("metadata.name");
            name.invalid_if(
                name.is_set() && name.str() != target.name,
                "must match the service account name if specified",
            );
        })?;
        body.set("metadata.name", target.name.as_str());
        let write = self.write(target, None, options);
        admission::admit(Operation::of(&write), body, &write)?;
        let account = self.live(target)?.ok_or_else(|| target.subject().not_found())?;
        let (uid, sent_uid) = (account.body.text("metadata.uid"), body.text("metadata.uid"));
        if !sent_uid.is_empty()
            && sent_uid != uid
            && self.release().has(Feature::TokenRequestServiceAccountUIDValidation)
        {
            let why = format!(
                "the UID in the token request ({sent_uid}) does not match the UID of the service account ({uid})"
            );
            return Err(request_subject(&target.name).conflict(&why));
        }
        vet(request_subject(""), body, self.release(), |request| {
            let lifetime = request.at(LIFETIME);
            lifetime.invalid_if(lifetime.number() < 600, "may not specify a duration less than 10 minutes");
            lifetime.invalid_if(lifetime.number() > 1 << 32, "may not specify a duration larger than 2^32 seconds");
        })?;
        body.fill_zero("spec.audiences", [self.settings.issuer.url.as_str()]);
        admission::validate(Operation::of(&write), body, &write)?;
        body.set("metadata.creationTimestamp", self.now());
        if self.release().has(Feature::TokenRequestServiceAccountUIDValidation) {
            body.set("metadata.uid", uid);
        }

        let mut private = json!({"namespace": target.namespace, "serviceaccount": reference(&account.body)});
        if body.has("spec.boundObjectRef") {
            self.bind_token(target, body.at("spec.boundObjectRef"), &mut private)?;
        }
        let now = self.seconds();
        let expiry = now + body.int(LIFETIME).unwrap_or_default();
        let mut claims = json!({
            "aud": body.at("spec.audiences"),
            "exp": expiry,
            "iat": now,
            "iss": self.settings.issuer.url,
            "kubernetes.io": private,
            "nbf": now,
            "sub": User::service_account(&target.namespace, &target.name).name,
        });
        if self.release().has(Feature::ServiceAccountTokenJTI) {
            claims.set("jti", self.new_uid());
        }
        let token = self.settings.issuer.sign(&claims)?;
        body.set("status", json!({"token": token, "expirationTimestamp": timestamp(expiry)}));
        Ok(Written { object: Arc::new(request), created: true })
    }

    /// Adds the object that the token lasts no longer than to its `private` claims.
    fn bind_token(&self, account: &Target, wanted: &Value, private: &mut Value) -> Result<(), Status> {
        let [api_version, kind, name, uid] = ["apiVersion", "kind", "name", "uid"].map(|field| wanted.text(field));
        let (group, version) = crate::schema::group_version(api_version);
        let (plural, namespace) = match (group, kind) {
            ("", "Pod") => ("pods", account.namespace.as_str()),
            ("", "Secret") => ("secrets", account.namespace.as_str()),
            ("", "Node") if self.release().has(Feature::ServiceAccountTokenNodeBinding) => ("nodes", ""),
            _ => {
                return Err(Status::bad_request(format!(
                    "cannot bind token to object of type {group}/{version}, Kind={kind}"
                )));
            }
        };
        let bound = Cluster::get(self, "", plural, namespace, name);
        let bound = bound.ok_or_else(|| Subject { group, kind: plural, name }.not_found())?;
        if kind == "Pod" && bound.text("spec.serviceAccountName") != account.name {
            return Err(Status::bad_request(format!(
                "cannot bind token for serviceaccount {} to pod running with different serviceaccount name.",
                quote(&account.name)
            )));
        }
        if !uid.is_empty() && uid != bound.text("metadata.uid") {
            return Err(Subject { group, kind, name }.conflict(&format!(
                "the UID in the bound object reference ({uid}) does not match the UID in record. \
                 The object might have been deleted and then recreated"
            )));
        }
        private.set(&kind.to_lowercase(), reference(bound));
        let node = bound.text("spec.nodeName");
        if !node.is_empty() && self.release().has(Feature::ServiceAccountTokenPodNodeInfo) {
            private.set("node", Cluster::get(self, "", "nodes", "", node).map_or(json!({"name": node}), reference));
        }
        Ok(())
    }
}

fn request_subject(name: &str) -> Subject<'_> {
    Subject { group: "authentication.k8s.io", kind: "TokenRequest", name }
}

fn reference(object: &Value) -> Value {
    json!({"name": object.text("metadata.name"), "uid": object.text("metadata.uid")})
}
