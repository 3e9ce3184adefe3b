//! CertificateSigningRequest.

use crate::kinds::prelude::*;
use crate::rules::{pem, table};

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
    strategy: Strategy { owns_spec: false, ..Strategy::USUAL },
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
    update: &[whole, metadata_update, change],
    subresource: &[whole, metadata_update, change],
    selectable: &["spec.signerName"],
    columns: &[
        NAME,
        AGE,
        column("SignerName", Cell::Or("spec.signerName", NONE)).since(Feature::SignerNames),
        column("Requestor", Cell::Text("spec.username")),
        column("RequestedDuration", Cell::From(lifetime)).since(Feature::CSRDuration),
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
    match write.subresource {
        Some(Subresource::Approval) => _ = request.copy_from(old(write), "status.certificate"),
        // Only `approval` decides: any other decision here is replaced by the old one.
        Some(Subresource::Status) => {
            let decisions = |it: &Value| it.list("status.conditions").iter().filter(|it| is_decision(it)).count();
            let mut before = old(write).list("status.conditions").iter().filter(|it| is_decision(it));
            if decisions(request) == decisions(old(write)) {
                for decision in request.list_mut("status.conditions").iter_mut().filter(|it| is_decision(it)) {
                    before.find(|it| it["type"] == decision["type"]).inspect(|it| *decision = (*it).clone());
                }
            }
        }
        _ => {}
    }
    request.each("status.conditions[]", |condition| {
        condition.fill("lastUpdateTime", write.cluster.now()).fill("lastTransitionTime", write.cluster.now());
    });
    Ok(())
}

fn whole(request: &Check, write: &Write) {
    metadata::validate(&request.at("metadata"), false, |_, _, _| Vec::new());
    let [content, usages, signer, lifetime] =
        ["spec.request", "spec.usages", "spec.signerName", "spec.expirationSeconds"].map(|path| request.at(path));
    pem::request_fault(content.str()).inspect(|why| content.invalid(*why));
    usages.require();
    if write.api.resource.version == "v1" {
        usages.items().for_each(|usage| usage.one_of(USAGES));
        let mut seen = HashSet::new();
        usages.items().for_each(|usage| usage.distinct(&mut seen));
    }
    if request.release().has(Feature::SignerNames) && signer.require() {
        let is_legacy = signer.str() == "kubernetes.io/legacy-unknown" && write.api.resource.version == "v1";
        signer
            .invalid_if(is_legacy && write.old.is_none(), "the legacy signerName is not allowed via this API version");
        signer_name(&signer);
    }
    lifetime.invalid_if(
        lifetime.is_set() && lifetime.number() < 600,
        "may not specify a duration less than 600 seconds (10 minutes)",
    );
    conditions(&request.at("status.conditions"));
    let certificate = request.at("status.certificate");
    if !certificate.is_zero() && certificate.value != old(write).at("status.certificate") {
        let blocks = pem::blocks(certificate.str());
        let refuse = |why: &str| certificate.invalid_as("<certificate data>", why);
        match blocks.iter().find(|block| block.tag() != "CERTIFICATE" || !pem::is_certificate(block.contents())) {
            None if blocks.is_empty() => refuse("must contain at least one CERTIFICATE PEM block"),
            None => {}
            Some(block) if block.tag() == "CERTIFICATE" => refuse("x509: malformed certificate"),
            Some(block) => refuse(&format!("only CERTIFICATE PEM blocks are allowed, found {}", quote(block.tag()))),
        }
    }
}

fn signer_name(signer: &Check) {
    let [domain, path] = signer.str().split('/').collect::<Vec<_>>()[..] else {
        return signer.invalid("must be a fully qualified domain and path of the form 'example.com/signer-name'");
    };
    let labels = |part: &str, format: names::Format| {
        let complaints = part.split('.').map(|label| (label, format(label, signer.release())));
        for (label, complaints) in complaints.filter(|(_, complaints)| !complaints.is_empty()).take(1) {
            complaints
                .iter()
                .for_each(|why| signer.invalid_as(part, format!("validating label {}: {why}", quote(label))));
        }
    };
    signer.holding(&domain.into()).obey(&[MaxBytes(253)]);
    labels(domain, names::dns_label);
    if !domain.contains('.') {
        signer.invalid_as(domain, "should be a domain with at least two segments separated by dots");
    }
    labels(path, names::dns_subdomain);
    signer.obey(&[MaxBytes(571)]);
}

fn is_decision(condition: &Value) -> bool {
    matches!(condition.text("type"), "Approved" | "Denied")
}

fn conditions(conditions: &Check) {
    let mut seen = HashSet::new();
    for condition in conditions.items() {
        let kind = condition.at("type");
        kind.require();
        let is_final = is_decision(&condition) || kind.str() == "Failed";
        condition
            .at("status")
            .obey(&[Required, OneOf(if is_final { &["True"] } else { &["False", "True", "Unknown"] })]);
        let opposite = if kind.str() == "Approved" { "Denied" } else { "Approved" };
        let clashes = is_decision(&condition) && seen.contains(opposite);
        conditions.holding(&kind).invalid_if(clashes, "Approved and Denied conditions are mutually exclusive");
        kind.distinct(&mut seen);
    }
}

fn change(request: &Check, write: &Write) {
    let (conditions, certificate) = (request.at("status.conditions"), request.at("status.certificate"));
    for kind in ["Approved", "Denied", "Failed"] {
        let removed = old(write).condition(kind).is_some() && request.condition(kind).is_none();
        conditions.forbid_if(removed, &format!("updates may not remove a condition of type \"{kind}\""));
    }
    for kind in ["Approved", "Denied"].into_iter().filter(|_| write.subresource != Some(Subresource::Approval)) {
        let added = old(write).condition(kind).is_none() && request.condition(kind).is_some();
        conditions.forbid_if(added, &format!("updates may not add a condition of type \"{kind}\""));
    }
    let replaced = old(write)["status"].get("certificate").is_some_and(|before| before != certificate.value);
    certificate.forbid_if(replaced, "updates may not modify existing certificate content");
}

fn lifetime(request: &Value) -> String {
    request.int("spec.expirationSeconds").map_or(NONE.into(), table::duration)
}

fn state(request: &Value) -> String {
    let decision = ["Denied", "Approved"].into_iter().find(|name| request.condition(name).is_some());
    let failed = request.condition("Failed").map(|_| "Failed");
    let issued = request.has("status.certificate").then_some("Issued");
    commas([decision.or(Some("Pending")), failed, issued].into_iter().flatten())
}
