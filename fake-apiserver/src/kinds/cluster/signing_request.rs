//! CertificateSigningRequest. Only the PEM frame of the request is checked.

use std::collections::HashSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use crate::kinds::print::{AGE, Cell, NAME, NONE, column, commas, condition};
use crate::kinds::validators::metadata_update;
use crate::kinds::{Kind, Write};
use crate::rules::{Check, Edit, Feature, Status, metadata, table};

const USAGES: &[&str] = &[
    "any",
    "cert sign",
    "client auth",
    "code signing",
    "content commitment",
    "crl sign",
    "data encipherment",
    "decipher only",
    "digital signature",
    "email protection",
    "encipher only",
    "ipsec end system",
    "ipsec tunnel",
    "ipsec user",
    "key agreement",
    "key encipherment",
    "microsoft sgc",
    "netscape sgc",
    "ocsp signing",
    "s/mime",
    "server auth",
    "signing",
    "timestamping",
];

pub(in crate::kinds) const SIGNING_REQUEST: Kind = Kind {
    default: |request, api| {
        if api.resource.version == "v1beta1" {
            request.fill("spec.usages", ["digital signature", "key encipherment"]);
            if api.release.has(Feature::SignerNames) {
                request.fill("spec.signerName", "kubernetes.io/legacy-unknown");
            }
        }
    },
    prepare,
    create: &[whole],
    update: &[whole, metadata_update],
    subresource: &[whole, metadata_update],
    selectable: &["spec.signerName"],
    columns: &[
        NAME,
        AGE,
        column("SignerName", Cell::Or("spec.signerName", NONE)).since(Feature::SignerNames),
        column("Requestor", Cell::Text("spec.username")),
        column(
            "RequestedDuration",
            Cell::From(|it| it.int("spec.expirationSeconds").map_or(NONE.into(), table::duration)),
        )
        .since(Feature::CSRDuration),
        column("Condition", Cell::From(state)),
    ],
    ..Kind::PLAIN
};

/// The server says who asks, and the request never changes.
fn prepare(request: &mut Value, write: &Write) -> Result<(), Status> {
    match write.old {
        Some(old) => _ = request.copy_from(old, "spec"),
        None => {
            let user = write.user.to_value();
            for field in ["username", "uid", "groups", "extra"] {
                request.place("spec").copy_from(&user, field);
            }
        }
    }
    request.each("status.conditions[]", |condition| {
        condition.fill("lastUpdateTime", write.cluster.now()).fill("lastTransitionTime", write.cluster.now());
    });
    Ok(())
}

fn whole(request: &Check, write: &Write) {
    metadata::validate(&request.at("metadata"), false, |_, _, _| Vec::new());
    let [pem, usages, signer, lifetime] =
        ["spec.request", "spec.usages", "spec.signerName", "spec.expirationSeconds"].map(|path| request.at(path));
    let text = String::from_utf8(BASE64_STANDARD.decode(pem.str()).unwrap_or_default()).unwrap_or_default();
    pem.invalid_if(!text.contains("-----BEGIN CERTIFICATE REQUEST-----"), "PEM block type must be CERTIFICATE REQUEST");
    usages.require();
    if write.api.resource.version == "v1" {
        usages.items().for_each(|usage| usage.one_of(USAGES));
        let mut seen = HashSet::new();
        usages.items().for_each(|usage| usage.distinct(&mut seen));
    }
    if request.release().has(Feature::SignerNames) && signer.require() {
        let detail = "must be a fully qualified domain and path of the form 'example.com/signer-name'";
        signer.invalid_if(signer.str().matches('/').count() != 1, detail);
    }
    lifetime.invalid_if(
        lifetime.is_set() && lifetime.number() < 600,
        "may not specify a duration less than 600 seconds (10 minutes)",
    );
}

fn state(request: &Value) -> String {
    let decision = ["Denied", "Approved"].into_iter().find(|name| condition(request, name).is_some());
    let failed = condition(request, "Failed").map(|_| "Failed");
    let issued = request.has("status.certificate").then_some("Issued");
    commas([decision.or(Some("Pending")), failed, issued].into_iter().flatten())
}
